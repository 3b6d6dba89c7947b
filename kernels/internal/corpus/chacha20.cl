// The ChaCha20 key stream of RFC 8439. Each work-item makes per_item blocks in a
// row and reports a checksum of them, so that arithmetic, and not memory, sets
// the time, and no word can be wrong unseen.

static inline void quarter_round(uint x[16], uint a, uint b, uint c, uint d)
{
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 16u);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 12u);
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 8u);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 7u);
}

__kernel void chacha20(__global uint *checksums, __global const uint *key, __global const uint *nonce, uint per_item)
{
    const uint item = get_global_id(0);
    uint start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, // "expand 32-byte k"
                      key[0], key[1], key[2], key[3], key[4], key[5], key[6], key[7],
                      item * per_item, nonce[0], nonce[1], nonce[2]};

    uint checksum = 0;
    for (uint n = 0; n < per_item; n++) {
        uint x[16];
        for (uint i = 0; i < 16; i++)
            x[i] = start[i];
        for (uint r = 0; r < 20; r += 2) {
            quarter_round(x, 0, 4, 8, 12);
            quarter_round(x, 1, 5, 9, 13);
            quarter_round(x, 2, 6, 10, 14);
            quarter_round(x, 3, 7, 11, 15);
            quarter_round(x, 0, 5, 10, 15);
            quarter_round(x, 1, 6, 11, 12);
            quarter_round(x, 2, 7, 8, 13);
            quarter_round(x, 3, 4, 9, 14);
        }
        for (uint i = 0; i < 16; i++)
            checksum = checksum * 31 + x[i] + start[i];
        start[12]++;
    }
    checksums[item] = checksum;
}
