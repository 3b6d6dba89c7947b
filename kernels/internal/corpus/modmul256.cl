// Chains of 256-bit Montgomery products, modulo the order of the curve secp256k1.
// Each work-item starts from its own number and its neighbour's, and `links`
// times multiplies the last two of its chain. A number is eight 32-bit limbs,
// least first, which lie one global size apart so that loads coalesce.
#define LIMBS 8

__constant uint modulus[LIMBS] = {
    0xd0364141, 0xbfd25e8c, 0xaf48a03b, 0xbaaedce6, 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff,
};
#define NEGATED_INVERSE 0x5588b13fu // -1 / modulus, modulo 2^32

// product = a * b / 2^256, for a and b below the modulus. Each limb of b is
// multiplied in, and then a multiple of the modulus clears the lowest limb.
static inline void multiply(uint product[LIMBS], const uint a[LIMBS], const uint b[LIMBS])
{
    uint t[LIMBS + 1] = {0};
#pragma unroll
    for (uint i = 0; i < LIMBS; i++) {
        ulong sum = 0;
#pragma unroll
        for (uint j = 0; j < LIMBS; j++) {
            sum = (ulong)a[j] * b[i] + t[j] + (sum >> 32);
            t[j] = (uint)sum;
        }
        const ulong top = t[LIMBS] + (sum >> 32);

        const uint m = t[0] * NEGATED_INVERSE;
        sum = (ulong)m * modulus[0] + t[0];
#pragma unroll
        for (uint j = 1; j < LIMBS; j++) {
            sum = (ulong)m * modulus[j] + t[j] + (sum >> 32);
            t[j - 1] = (uint)sum;
        }
        sum = top + (sum >> 32);
        t[LIMBS - 1] = (uint)sum;
        t[LIMBS] = (uint)(sum >> 32);
    }

    // t is below twice the modulus.
    uint less[LIMBS], borrow = 0;
    for (uint j = 0; j < LIMBS; j++) {
        const ulong difference = (ulong)t[j] - modulus[j] - borrow;
        less[j] = (uint)difference;
        borrow = (uint)(difference >> 63);
    }
    for (uint j = 0; j < LIMBS; j++)
        product[j] = t[LIMBS] >= borrow ? less[j] : t[j];
}

__kernel void modmul256(__global uint *ends, __global const uint *starts, uint links)
{
    const uint item = get_global_id(0), items = get_global_size(0);
    uint a[LIMBS], b[LIMBS];
    for (uint j = 0; j < LIMBS; j++) {
        a[j] = starts[j * items + item];
        b[j] = starts[j * items + (item ^ 1)];
    }
    for (uint n = 0; n < links; n++) {
        uint product[LIMBS];
        multiply(product, a, b);
        for (uint j = 0; j < LIMBS; j++)
            a[j] = b[j], b[j] = product[j];
    }
    for (uint j = 0; j < LIMBS; j++)
        ends[j * items + item] = b[j];
}
