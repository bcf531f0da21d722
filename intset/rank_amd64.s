#include "textflag.h"

// RANK compares both halves of the window with v in every lane. A lesser member
// sets one mask bit for each of its bytes.
#define RANK(BROADCAST, GREATER) \
	VMOVQ     BX, X0         \
	BROADCAST X0, Y0         \
	GREATER   (AX), Y0, Y1   \
	GREATER   32(AX), Y0, Y2 \
	VPMOVMSKB Y1, AX         \
	VPMOVMSKB Y2, BX         \
	POPCNTL   AX, AX         \
	POPCNTL   BX, BX         \
	ADDL      BX, AX         \
	VZEROUPPER

// func bytesBelowAVX2(window zmalloc.Ptr, width int, v int64) int
TEXT ·bytesBelowAVX2(SB), NOSPLIT, $0-32
	MOVQ window+0(FP), AX
	MOVQ v+16(FP), BX
	CMPQ width+8(FP), $4
	JEQ  four
	JGT  eight
	RANK(VPBROADCASTW, VPCMPGTW)
	MOVQ AX, ret+24(FP)
	RET

four:
	RANK(VPBROADCASTD, VPCMPGTD)
	MOVQ AX, ret+24(FP)
	RET

eight:
	RANK(VPBROADCASTQ, VPCMPGTQ)
	MOVQ AX, ret+24(FP)
	RET
