#include "go_asm.h"
#include "textflag.h"

// spread moves each three bytes, four registers, to a 32-bit lane of their own.
DATA spread<>+0(SB)/8, $0x0505040302020100
DATA spread<>+8(SB)/8, $0x0b0b0a0908080706
DATA spread<>+16(SB)/8, $0x1111100f0e0e0d0c
DATA spread<>+24(SB)/8, $0x1717161514141312
DATA spread<>+32(SB)/8, $0x1d1d1c1b1a1a1918
DATA spread<>+40(SB)/8, $0x2323222120201f1e
DATA spread<>+48(SB)/8, $0x2929282726262524
DATA spread<>+56(SB)/8, $0x2f2f2e2d2c2c2b2a
GLOBL spread<>(SB), RODATA|NOPTR, $64

// gather undoes that for 16 bytes.
DATA gather<>+0(SB)/8, $0x0908060504020100
DATA gather<>+8(SB)/8, $0x808080800e0d0c0a
GLOBL gather<>(SB), RODATA|NOPTR, $16

// FILL sets every 32-bit lane of y, whose low half is x.
#define FILL(value, x, y) \
	MOVL         $value, AX; \
	VMOVD        AX, x;      \
	VPBROADCASTD x, y

// func mergeAVX2(dst *looseRanks, src *packedRanks)
TEXT ·mergeAVX2(SB), NOSPLIT, $0-16
	MOVQ           dst+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           $const_vectorRegisters, CX
	VBROADCASTI128 spread<>(SB), Y3
	FILL(0x003f003f, X5, Y5)
	VPSLLW         $8, Y5, Y6

next:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, 12(SI), Y0, Y0
	VPSHUFB     Y3, Y0, Y0
	VPSLLD      $4, Y0, Y1         // two registers to each 16 bits
	VPBLENDW    $0xaa, Y1, Y0, Y0
	VPSLLW      $2, Y0, Y1         // one to each byte
	VPAND       Y5, Y0, Y0
	VPAND       Y6, Y1, Y1
	VPOR        Y1, Y0, Y0
	VPMAXUB     (DI), Y0, Y0
	VMOVDQU     Y0, (DI)
	ADDQ        $24, SI
	ADDQ        $32, DI
	SUBQ        $32, CX
	JNZ         next
	VZEROUPPER
	RET

// func mergeAVX512(dst *looseRanks, src *packedRanks)
TEXT ·mergeAVX512(SB), NOSPLIT, $0-16
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         $const_vectorRegisters, CX
	VMOVDQU64    spread<>(SB), Z3
	MOVQ         $0x322c2620120c0600, AX    // the bit at which each of eight registers begins
	VPBROADCASTQ AX, Z4
	MOVL         $const_rankMask, AX
	VPBROADCASTB AX, Z5

next:
	VPERMB         (SI), Z3, Z0
	VPMULTISHIFTQB Z0, Z4, Z0
	VPANDQ         Z5, Z0, Z0
	VPMAXUB        (DI), Z0, Z0
	VMOVDQU64      Z0, (DI)
	ADDQ           $48, SI
	ADDQ           $64, DI
	SUBQ           $64, CX
	JNZ            next
	VZEROUPPER
	RET

// func packAVX2(dst *packedRanks, src *looseRanks)
TEXT ·packAVX2(SB), NOSPLIT, $0-16
	MOVQ           dst+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           $const_vectorRegisters, CX
	VBROADCASTI128 gather<>(SB), Y3
	FILL(0x40014001, X4, Y4)
	FILL(0x10000001, X5, Y5)

next:
	VPMADDUBSW   (SI), Y4, Y0   // a + 64 b
	VPMADDWD     Y5, Y0, Y0     // ab + 4096 cd
	VPSHUFB      Y3, Y0, Y0
	VMOVDQU      X0, (DI)
	VEXTRACTI128 $1, Y0, 12(DI)
	ADDQ         $32, SI
	ADDQ         $24, DI
	SUBQ         $32, CX
	JNZ          next
	VZEROUPPER
	RET

// The count kernels keep a counter in each byte of four vectors. None sees more
// than 128 registers, so none overflows.

// SUM_Y0 adds up the four 64-bit lanes of Y0 into AX.
#define SUM_Y0 \
	VEXTRACTI128 $1, Y0, X1; \
	VPADDQ       X1, X0, X0; \
	VPSRLDQ      $8, X0, X1; \
	VPADDQ       X1, X0, X0; \
	VMOVD        X0, AX

// SUM_COUNTERS adds up the bytes of four vectors into the 64-bit lanes of a.
#define SUM_COUNTERS(zero, a, b, c, d) \
	VPSADBW zero, a, a; \
	VPSADBW zero, b, b; \
	VPSADBW zero, c, c; \
	VPSADBW zero, d, d; \
	VPADDQ  b, a, a;    \
	VPADDQ  d, c, c;    \
	VPADDQ  c, a, a

#define CLEAR_COUNTERS \
	VPXOR X0, X0, X0; \
	VPXOR X1, X1, X1; \
	VPXOR X2, X2, X2; \
	VPXOR X3, X3, X3; \
	VPXOR X7, X7, X7

// A match compares as -1, so subtracting it counts.
#define COUNT_AVX2(at, counters) \
	VPCMPEQB at(SI), Y4, Y5; \
	VPSUBB   Y5, counters, counters

#define COUNT_AVX512(at, matches, counters) \
	VPCMPEQB at(SI), Z4, matches; \
	VPADDB   Z5, counters, matches, counters

// func countAVX2(ranks *looseRanks, rank uint8) int32
TEXT ·countAVX2(SB), NOSPLIT, $0-20
	MOVQ         ranks+0(FP), SI
	MOVBLZX      rank+8(FP), AX
	VMOVD        AX, X4
	VPBROADCASTB X4, Y4
	MOVQ         $const_RegisterCount, CX
	CLEAR_COUNTERS

next:
	COUNT_AVX2(0, Y0)
	COUNT_AVX2(32, Y1)
	COUNT_AVX2(64, Y2)
	COUNT_AVX2(96, Y3)
	ADDQ $128, SI
	SUBQ $128, CX
	JNZ  next

	SUM_COUNTERS(Y7, Y0, Y1, Y2, Y3)
	SUM_Y0
	MOVL AX, ret+16(FP)
	VZEROUPPER
	RET

// func countAVX512(ranks *looseRanks, rank uint8) int32
TEXT ·countAVX512(SB), NOSPLIT, $0-20
	MOVQ         ranks+0(FP), SI
	MOVBLZX      rank+8(FP), AX
	VPBROADCASTB AX, Z4
	MOVL         $1, AX
	VPBROADCASTB AX, Z5
	MOVQ         $const_RegisterCount, CX
	CLEAR_COUNTERS

next:
	COUNT_AVX512(0, K1, Z0)
	COUNT_AVX512(64, K2, Z1)
	COUNT_AVX512(128, K3, Z2)
	COUNT_AVX512(192, K4, Z3)
	ADDQ $256, SI
	SUBQ $256, CX
	JNZ  next

	SUM_COUNTERS(Z7, Z0, Z1, Z2, Z3)
	VEXTRACTI64X4 $1, Z0, Y1
	VPADDQ        Y1, Y0, Y0
	SUM_Y0
	MOVL          AX, ret+16(FP)
	VZEROUPPER
	RET

// func skipAVX2(ops []byte, limit int) (size, total int, xzeros uint32)
TEXT ·skipAVX2(SB), NOSPLIT, $0-52
	MOVQ  ops_base+0(FP), SI
	MOVQ  ops_len+8(FP), CX
	MOVQ  limit+24(FP), DI
	SUBQ  $32, CX            // a vector needs one more byte after it
	FILL(0x3f3f3f3f, X8, Y8)
	FILL(0x03030303, X9, Y9)
	FILL(0x01010101, X10, Y10)
	VPXOR X7, X7, X7
	VPXOR X6, X6, X6         // the lookalikes of the vector before
	XORQ  BX, BX             // size
	XORQ  DX, DX             // total
	XORL  R8, R8             // xzeros

next:
	VMOVDQU    (SI)(BX*1), Y0
	VPCMPGTB   Y8, Y0, Y1        // lookalikes: 0x40 to 0x7f, as bytes compare signed
	VPERM2I128 $0x21, Y1, Y6, Y3
	VPALIGNR   $15, Y3, Y1, Y2   // the byte before is one
	VPALIGNR   $14, Y3, Y1, Y3   // the byte before that is one
	VMOVDQA    Y1, Y6
	VPAND      Y1, Y2, Y4
	VPTEST     Y3, Y4
	JNZ        done              // three in a row
	VPANDN     Y1, Y2, Y1        // XZEROs
	VPANDN     Y2, Y3, Y2        // tails

	VPAND     Y9, Y0, Y3
	VPBLENDVB Y0, Y3, Y0, Y3            // a VAL's length
	VPBLENDVB Y1, 1(SI)(BX*1), Y3, Y3   // an XZERO's low byte
	VPANDN    Y3, Y2, Y3
	VPANDN    Y10, Y2, Y2               // one more for each opcode
	VPAND     Y8, Y0, Y0
	VPAND     Y1, Y0, Y0                // an XZERO's high byte
	VPMOVMSKB Y1, R9
	VPSADBW   Y7, Y0, Y0
	VPSADBW   Y7, Y2, Y2
	VPSADBW   Y7, Y3, Y3
	VPSLLQ    $8, Y0, Y0
	VPADDQ    Y2, Y3, Y3
	VPADDQ    Y3, Y0, Y0
	SUM_Y0
	ADDQ      DX, AX
	CMPQ      AX, DI
	JGT       done
	MOVQ      AX, DX
	MOVL      R9, R8
	ADDQ      $32, BX
	CMPQ      BX, CX
	JLT       next

done:
	MOVQ BX, size+32(FP)
	MOVQ DX, total+40(FP)
	MOVL R8, xzeros+48(FP)
	VZEROUPPER
	RET
