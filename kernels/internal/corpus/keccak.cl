// Chains of SHA3-256. Each work-item starts from the 32-byte seed with its own
// id added to the first lane, and hashes that `links` times over. A lane of the
// state is a[x + 5 * y], as in FIPS 202.

__constant ulong round_constants[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

__constant uchar rotations[25] = {
    0,  1,  62, 28, 27,
    36, 44, 6,  55, 20,
    3,  10, 43, 25, 39,
    41, 45, 15, 21, 8,
    18, 2,  61, 56, 14,
};

static inline void permute(ulong a[25])
{
    for (uint r = 0; r < 24; r++) {
        ulong parity[5], b[25];
#pragma unroll
        for (uint x = 0; x < 5; x++)
            parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
#pragma unroll
        for (uint i = 0; i < 25; i++) { // theta, rho and pi
            const uint x = i % 5, y = i / 5;
            const ulong lane = a[i] ^ parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1UL);
            b[y + 5 * ((2 * x + 3 * y) % 5)] = rotate(lane, (ulong)rotations[i]);
        }
#pragma unroll
        for (uint i = 0; i < 25; i++) { // chi
            const uint row = i - i % 5;
            a[i] = b[i] ^ (~b[row + (i + 1) % 5] & b[row + (i + 2) % 5]);
        }
        a[0] ^= round_constants[r];
    }
}

__kernel void keccak(__global ulong4 *digests, __global const ulong4 *seed, uint links)
{
    const uint item = get_global_id(0);
    ulong4 digest = *seed;
    digest.x += item;
    for (uint n = 0; n < links; n++) {
        // The padding runs from the message's end to that of the 136-byte block.
        ulong a[25] = {digest.x, digest.y, digest.z, digest.w, 0x06};
        a[16] = 1UL << 63;
        permute(a);
        digest = (ulong4)(a[0], a[1], a[2], a[3]);
    }
    digests[item] = digest;
}
