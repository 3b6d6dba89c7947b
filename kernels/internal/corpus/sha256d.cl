// A proof-of-work search: SHA-256, twice, of an 80-byte header whose last word
// is the nonce. Each work-item tries per_item nonces, counting on from the
// header's own. It reports its least top word with the nonce that gave it, and a
// checksum of all its digests, so that no hash can be wrong unseen.

__constant uint initial_state[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

__constant uint round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint rotate_right(uint x, uint bits) { return rotate(x, 32u - bits); }

static uint swap_bytes(uint x) { return rotate(x & 0x00ff00ffu, 24u) | rotate(x & 0xff00ff00u, 8u); }

// Adds one block to state, and uses the block up as the message schedule.
static inline void compress(uint state[8], uint w[16])
{
    uint a = state[0], b = state[1], c = state[2], d = state[3];
    uint e = state[4], f = state[5], g = state[6], h = state[7];
#pragma unroll
    for (uint i = 0; i < 64; i++) {
        if (i >= 16) {
            const uint x = w[(i - 15) % 16], y = w[(i - 2) % 16];
            w[i % 16] += w[(i - 7) % 16] + (rotate_right(x, 7) ^ rotate_right(x, 18) ^ (x >> 3)) +
                         (rotate_right(y, 17) ^ rotate_right(y, 19) ^ (y >> 10));
        }
        const uint t1 = h + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) +
                        ((e & f) ^ (~e & g)) + round_constants[i] + w[i % 16];
        const uint t2 = (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) +
                        ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1;
        d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

__kernel void sha256d(__global uint2 *best, __global uint *checksums, __global const uint *header, uint per_item)
{
    const uint item = get_global_id(0);
    const uint first_nonce = header[19] + item * per_item;

    // The first 64 bytes are the same for every nonce.
    uint midstate[8], head[16];
    for (uint i = 0; i < 8; i++)
        midstate[i] = initial_state[i];
    for (uint i = 0; i < 16; i++)
        head[i] = swap_bytes(header[i]);
    compress(midstate, head);

    uint2 least = (uint2)(0xffffffffu, first_nonce);
    uint checksum = 0;
    for (uint n = 0; n < per_item; n++) {
        const uint nonce = first_nonce + n;
        uint tail[16] = {swap_bytes(header[16]), swap_bytes(header[17]), swap_bytes(header[18]), swap_bytes(nonce),
                         0x80000000u, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 80 * 8};
        uint inner[16] = {midstate[0], midstate[1], midstate[2], midstate[3],
                          midstate[4], midstate[5], midstate[6], midstate[7],
                          0x80000000u, 0, 0, 0, 0, 0, 0, 32 * 8};
        compress(inner, tail);

        uint digest[8];
        for (uint i = 0; i < 8; i++)
            digest[i] = initial_state[i];
        compress(digest, inner);

        for (uint i = 0; i < 8; i++)
            checksum = checksum * 31 + digest[i];
        const uint top = swap_bytes(digest[7]);
        if (top < least.x)
            least = (uint2)(top, nonce);
    }
    best[item] = least;
    checksums[item] = checksum;
}
