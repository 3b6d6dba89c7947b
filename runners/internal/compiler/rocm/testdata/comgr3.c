// Poses as comgr 3 in front of a comgr 2.8, against which it is linked: it
// takes version 3's action numbers, and the dynamic loader finds all other
// functions in the real library.
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#include <amd_comgr/amd_comgr.h>

void amd_comgr_get_version(size_t *major, size_t *minor) {
  *major = 3;
  *minor = 0;
}

// Version 3's actions in its order, by their numbers in version 2's header.
static const amd_comgr_action_kind_t actions[] = {
    AMD_COMGR_ACTION_SOURCE_TO_PREPROCESSOR,
    AMD_COMGR_ACTION_ADD_PRECOMPILED_HEADERS,
    AMD_COMGR_ACTION_COMPILE_SOURCE_TO_BC,
    AMD_COMGR_ACTION_LINK_BC_TO_BC,
    AMD_COMGR_ACTION_CODEGEN_BC_TO_RELOCATABLE,
    AMD_COMGR_ACTION_CODEGEN_BC_TO_ASSEMBLY,
    AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_RELOCATABLE,
    AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_EXECUTABLE,
    AMD_COMGR_ACTION_ASSEMBLE_SOURCE_TO_RELOCATABLE,
    AMD_COMGR_ACTION_DISASSEMBLE_RELOCATABLE_TO_SOURCE,
    AMD_COMGR_ACTION_DISASSEMBLE_EXECUTABLE_TO_SOURCE,
    AMD_COMGR_ACTION_DISASSEMBLE_BYTES_TO_SOURCE,
    AMD_COMGR_ACTION_COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC,
    AMD_COMGR_ACTION_COMPILE_SOURCE_TO_RELOCATABLE,
    AMD_COMGR_ACTION_COMPILE_SOURCE_TO_EXECUTABLE,
};

amd_comgr_status_t amd_comgr_do_action(amd_comgr_action_kind_t kind, amd_comgr_action_info_t info,
                                       amd_comgr_data_set_t input, amd_comgr_data_set_t output) {
  if (kind >= sizeof actions / sizeof *actions) return AMD_COMGR_STATUS_ERROR_INVALID_ARGUMENT;
  __typeof__(amd_comgr_do_action) *real = dlsym(dlopen(REAL, RTLD_LAZY), "amd_comgr_do_action");
  return real(actions[kind], info, input, output);
}
