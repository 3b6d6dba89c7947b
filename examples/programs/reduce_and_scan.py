"""A small PyOpenCL program for clgap capture: the library writes its reductions and scans."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from pyopencl.scan import InclusiveScanKernel


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    numbers = cl_array.to_device(queue, np.random.default_rng(1).integers(0, 9, 1 << 20, dtype=np.int32))
    print("sum", cl_array.sum(numbers).get())
    print("dot", cl_array.dot(numbers, numbers).get())
    print("max", cl_array.max(3 * numbers + 1).get())
    InclusiveScanKernel(context, np.int32, "a + b", neutral="0")(numbers)
    print("scan", numbers.get()[::200_000])


if __name__ == "__main__":
    main()
