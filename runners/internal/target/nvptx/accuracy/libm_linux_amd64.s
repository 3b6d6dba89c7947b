#include "textflag.h"

// Called by C's convention, with a function in DI and its 16 bytes in SI.
// Long double arguments go on the stack, and the result comes in F0.
TEXT call<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP  $40
	MOVQ   SI, 32(SP)
	FMOVD  0(SI), F0
	FMOVXP F0, 0(SP)
	FMOVD  8(SI), F0
	FMOVXP F0, 16(SP)
	CALL   DI
	MOVQ   32(SP), SI
	FMOVXP F0, 0(SI)
	ADJSP  $-40
	RET

GLOBL ·trampoline(SB), NOPTR, $8
DATA ·trampoline(SB)/8, $call<>(SB)
