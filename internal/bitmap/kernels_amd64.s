#include "go_asm.h"
#include "textflag.h"

// nibbleCounts[i] is the number of set bits in i.
DATA nibbleCounts<>+0(SB)/8, $0x0302020102010100
DATA nibbleCounts<>+8(SB)/8, $0x0403030203020201
GLOBL nibbleCounts<>(SB), RODATA|NOPTR, $16

// SUM_Y0 adds up the four 64-bit lanes of Y0 into AX.
#define SUM_Y0 \
	VEXTRACTI128 $1, Y0, X1; \
	VPADDQ       X1, X0, X0; \
	VPSRLDQ      $8, X0, X1; \
	VPADDQ       X1, X0, X0; \
	VMOVQ        X0, AX

// COUNT_BYTES sets each byte of out to the popcount of a byte of input, by
// looking up both its nibbles in Y6. Y7 masks a nibble.
#define COUNT_BYTES(input, out) \
	VMOVDQU input, out;   \
	VPSRLW  $4, out, Y3;  \
	VPAND   Y7, out, out; \
	VPAND   Y7, Y3, Y3;   \
	VPSHUFB out, Y6, out; \
	VPSHUFB Y3, Y6, Y3;   \
	VPADDB  Y3, out, out

// func popcountAVX2(p *byte, n int) int
TEXT ·popcountAVX2(SB), NOSPLIT, $0-24
	MOVQ           p+0(FP), SI
	MOVQ           n+8(FP), CX
	VBROADCASTI128 nibbleCounts<>(SB), Y6
	MOVL           $0x0f, AX
	VMOVD          AX, X7
	VPBROADCASTB   X7, Y7
	VPXOR          Y0, Y0, Y0
	VPXOR          Y5, Y5, Y5

block:
	COUNT_BYTES(0(SI), Y1)
	COUNT_BYTES(32(SI), Y2)
	VPADDB  Y2, Y1, Y1
	COUNT_BYTES(64(SI), Y2)
	VPADDB  Y2, Y1, Y1
	COUNT_BYTES(96(SI), Y2)
	VPADDB  Y2, Y1, Y1
	VPSADBW Y5, Y1, Y1            // the distance from zero sums each eight bytes
	VPADDQ  Y1, Y0, Y0
	ADDQ    $const_blockBytes, SI
	SUBQ    $const_blockBytes, CX
	JNZ     block

	SUM_Y0
	MOVQ AX, ret+16(FP)
	VZEROUPPER
	RET

// func popcountAVX512(p *byte, n int) int
TEXT ·popcountAVX512(SB), NOSPLIT, $0-24
	MOVQ   p+0(FP), SI
	MOVQ   n+8(FP), CX
	VPXORQ Z0, Z0, Z0

	// Four quarters are read side by side: the processor fetches ahead in each,
	// and so has more misses under way than one stream would give it.
	MOVQ CX, DX
	SHRQ $2, DX
	ANDQ $-64, DX
	JZ   block
	LEAQ (DX)(DX*2), BX
	LEAQ (SI)(DX*1), DI

quarters:
	VPOPCNTQ (SI), Z1
	VPOPCNTQ (SI)(DX*1), Z2
	VPOPCNTQ (SI)(DX*2), Z3
	VPOPCNTQ (SI)(BX*1), Z4
	VPADDQ   Z2, Z1, Z1
	VPADDQ   Z4, Z3, Z3
	VPADDQ   Z3, Z1, Z1
	VPADDQ   Z1, Z0, Z0
	ADDQ     $64, SI
	CMPQ     SI, DI
	JB       quarters

	ADDQ  BX, SI
	TESTQ $const_blockBytes, CX
	JZ    sum

block:
	VPOPCNTQ 0(SI), Z1
	VPOPCNTQ 64(SI), Z2
	VPADDQ   Z2, Z1, Z1
	VPADDQ   Z1, Z0, Z0

sum:
	VEXTRACTI64X4 $1, Z0, Y1
	VPADDQ        Y1, Y0, Y0
	SUM_Y0
	MOVQ          AX, ret+16(FP)
	VZEROUPPER
	RET

// func skipAVX2(p *byte, n int, pattern uint64) int
TEXT ·skipAVX2(SB), NOSPLIT, $0-32
	MOVQ         p+0(FP), SI
	MOVQ         n+8(FP), CX
	VPBROADCASTQ pattern+16(FP), Y0
	XORQ         AX, AX

block:
	VPXOR  0(SI)(AX*1), Y0, Y1
	VPXOR  32(SI)(AX*1), Y0, Y2
	VPXOR  64(SI)(AX*1), Y0, Y3
	VPXOR  96(SI)(AX*1), Y0, Y4
	VPOR   Y2, Y1, Y1
	VPOR   Y4, Y3, Y3
	VPOR   Y3, Y1, Y1
	VPTEST Y1, Y1
	JNZ    done
	ADDQ   $const_blockBytes, AX
	CMPQ   AX, CX
	JB     block

done:
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

// func skipAVX512(p *byte, n int, pattern uint64) int
TEXT ·skipAVX512(SB), NOSPLIT, $0-32
	MOVQ         p+0(FP), SI
	MOVQ         n+8(FP), CX
	VPBROADCASTQ pattern+16(FP), Z0
	XORQ         AX, AX

block:
	VPCMPQ   $4, 0(SI)(AX*1), Z0, K1  // 4: not equal
	VPCMPQ   $4, 64(SI)(AX*1), Z0, K2
	KORTESTW K1, K2
	JNZ      done
	ADDQ     $const_blockBytes, AX
	CMPQ     AX, CX
	JB       block

done:
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

// STEP stores OP of one vector of each operand. The and-not instructions
// negate their register operand, so that is where the second operand, DX, goes.
#define STEP(MOVE, OP, at, vector) \
	MOVE at(DX)(AX*1), vector;         \
	OP   at(SI)(AX*1), vector, vector; \
	MOVE vector, at(DI)(AX*1)

// FLIP stores the complement of one vector of the first operand.
#define FLIP(MOVE, XOR, at, ones, vector) \
	XOR  at(SI)(AX*1), ones, vector; \
	MOVE vector, at(DI)(AX*1)

#define BLOCK_AVX2(OP) \
	STEP(VMOVDQU, OP, 0, Y0);  \
	STEP(VMOVDQU, OP, 32, Y1); \
	STEP(VMOVDQU, OP, 64, Y2); \
	STEP(VMOVDQU, OP, 96, Y3)

#define BLOCK_AVX512(OP) \
	STEP(VMOVDQU64, OP, 0, Z0); \
	STEP(VMOVDQU64, OP, 64, Z1)

// REPEAT goes back to label for the next block, and returns after the last.
#define REPEAT(label) \
	ADDQ $const_blockBytes, AX; \
	CMPQ AX, CX;                \
	JB   label;                 \
	VZEROUPPER;                 \
	RET

// CHOOSE jumps to the loop of the gate in BX, and falls through for "not".
#define CHOOSE \
	CMPB BX, $const_and;    \
	JEQ  and;               \
	CMPB BX, $const_or;     \
	JEQ  or;                \
	CMPB BX, $const_xor;    \
	JEQ  xor;               \
	CMPB BX, $const_andNot; \
	JEQ  andNot

// func applyAVX2(dst, a, b *byte, n int, which gate)
TEXT ·applyAVX2(SB), NOSPLIT, $0-33
	MOVQ     dst+0(FP), DI
	MOVQ     a+8(FP), SI
	MOVQ     b+16(FP), DX
	MOVQ     n+24(FP), CX
	MOVBLZX  which+32(FP), BX
	XORQ     AX, AX
	CHOOSE
	VPCMPEQB Y4, Y4, Y4

not:
	FLIP(VMOVDQU, VPXOR, 0, Y4, Y0)
	FLIP(VMOVDQU, VPXOR, 32, Y4, Y1)
	FLIP(VMOVDQU, VPXOR, 64, Y4, Y2)
	FLIP(VMOVDQU, VPXOR, 96, Y4, Y3)
	REPEAT(not)

and:
	BLOCK_AVX2(VPAND)
	REPEAT(and)

or:
	BLOCK_AVX2(VPOR)
	REPEAT(or)

xor:
	BLOCK_AVX2(VPXOR)
	REPEAT(xor)

andNot:
	BLOCK_AVX2(VPANDN)
	REPEAT(andNot)

// func applyAVX512(dst, a, b *byte, n int, which gate)
TEXT ·applyAVX512(SB), NOSPLIT, $0-33
	MOVQ       dst+0(FP), DI
	MOVQ       a+8(FP), SI
	MOVQ       b+16(FP), DX
	MOVQ       n+24(FP), CX
	MOVBLZX    which+32(FP), BX
	XORQ       AX, AX
	CHOOSE
	VPTERNLOGQ $0xff, Z4, Z4, Z4

not:
	FLIP(VMOVDQU64, VPXORQ, 0, Z4, Z0)
	FLIP(VMOVDQU64, VPXORQ, 64, Z4, Z1)
	REPEAT(not)

and:
	BLOCK_AVX512(VPANDQ)
	REPEAT(and)

or:
	BLOCK_AVX512(VPORQ)
	REPEAT(or)

xor:
	BLOCK_AVX512(VPXORQ)
	REPEAT(xor)

andNot:
	BLOCK_AVX512(VPANDNQ)
	REPEAT(andNot)
