"""Written by clgap apply --export. Launches the winners in this folder with PyOpenCL, wherever they suit."""

import json
from pathlib import Path
from typing import Any, Optional, Sequence

import pyopencl as cl

FOLDER = Path(__file__).parent
Sizes = Optional[Sequence[int]]


def _extent(arg: Any) -> tuple[int, int, int]:
    """Returns the object that holds an argument's memory (0 for the host), and where it starts and ends there."""
    if not isinstance(arg, cl.MemoryObjectHolder):
        return 0, 0, 0
    root = arg.associated_memobject or arg
    if root.flags & cl.mem_flags.USE_HOST_PTR:
        start = root.get_host_array((1,), "u1").ctypes.data + arg.offset
        return 0, start, start + arg.size
    return root.int_ptr, arg.offset, arg.offset + arg.size


def _holds(assumption: dict[str, Any], global_size: Sequence[int], local_size: Sizes, offset: Sizes, args: Any) -> bool:
    kind, sizes, own = assumption["kind"], assumption.get("sizes", []), assumption.get("args", [])
    if kind == "no_overlap":
        pairs = [(_extent(args[i]), _extent(other)) for i in own for j, other in enumerate(args) if j != i]
        return all(a[0] != b[0] or a[2] <= b[1] or b[2] <= a[1] for a, b in pairs)
    if kind == "aligned":
        return all(_extent(args[i])[1] % 16 == 0 for i in own)
    if kind == "value":
        return bool(memoryview(args[own[0]]).hex() == assumption["value"])
    if kind == "global":
        return list(global_size) == list(sizes)
    if kind in ("local", "regrouped"):
        divides = len(sizes) == len(global_size) and all(g % s == 0 for g, s in zip(global_size, sizes))
        return divides and (kind == "regrouped" or list(local_size or []) == sizes)
    if kind == "small_ids":
        return max(global_size) + max(offset or [0]) < 2**31
    return kind == "no_offset" and not any(offset or [])


class Winner:
    """Stands in for one of the program's own kernels, which it launches wherever the winner does not suit."""

    def __init__(self, name: str, own: cl.Kernel, device: cl.Device, params: Optional[dict[str, Any]] = None) -> None:
        """If the kernel has params, give those that your launches are made for. Only a winner with them is used."""
        manifest = json.loads((FOLDER / "manifest.json").read_text())
        rows = [row for row in manifest["rows"] if row["kernel"] == name and (row["params"] or {}) == (params or {})]
        self.own, self.kernel, self.assumptions = own, own, []
        if rows and (manifest["device"], manifest["driver"]) == (device.name.strip(), device.driver_version.strip()):
            row = rows[0]
            binary = (FOLDER / row["file"]).read_bytes()
            program = cl.Program(own.context, binary) if row["il"] else cl.Program(own.context, [device], [binary])
            kind = program.get_build_info(device, cl.program_build_info.BINARY_TYPE)
            if kind == cl.program_binary_type.COMPILED_OBJECT:  # as PoCL's own builds are
                program = cl.link_program(own.context, [program])
            else:
                program = program.build(row["options"])
            self.kernel = cl.Kernel(program, own.function_name)
            self.assumptions = [a for a in row["assumptions"] if a["entry"] == own.function_name]

    def __call__(
        self, queue: cl.CommandQueue, global_size: Sequence[int], local_size: Sizes, *args: Any, **more: Any
    ) -> cl.Event:
        if not all(_holds(a, global_size, local_size, more.get("global_offset"), args) for a in self.assumptions):
            return self.own(queue, global_size, local_size, *args, **more)
        local_size = next((tuple(a["sizes"]) for a in self.assumptions if a["kind"] == "regrouped"), local_size)
        return self.kernel(queue, global_size, local_size, *args, **more)
