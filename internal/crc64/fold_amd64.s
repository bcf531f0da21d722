#include "textflag.h"

// Multiplies a lane by the constants in X4 and adds the next block's lane.
#define FOLD(lane, offset) \
	MOVOA     lane, X5        \
	PCLMULQDQ $0x00, X4, lane \
	PCLMULQDQ $0x11, X4, X5   \
	MOVOU     offset(SI), X6  \
	PXOR      X5, lane        \
	PXOR      X6, lane

// func fold(folded *[64]byte, crc uint64, data []byte, multipliers *[2]uint64)
TEXT ·fold(SB), NOSPLIT, $0-48
	MOVQ  folded+0(FP), DI
	MOVQ  crc+8(FP), X5
	MOVQ  data_base+16(FP), SI
	MOVQ  data_len+24(FP), CX
	MOVQ  multipliers+40(FP), AX
	MOVOU (AX), X4
	MOVOU (SI), X0
	MOVOU 16(SI), X1
	MOVOU 32(SI), X2
	MOVOU 48(SI), X3
	PXOR  X5, X0
	SUBQ  $64, CX

block:
	ADDQ $64, SI
	FOLD(X0, 0)
	FOLD(X1, 16)
	FOLD(X2, 32)
	FOLD(X3, 48)
	SUBQ $64, CX
	JNZ  block

	MOVOU X0, (DI)
	MOVOU X1, 16(DI)
	MOVOU X2, 32(DI)
	MOVOU X3, 48(DI)
	RET
