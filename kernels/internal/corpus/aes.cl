// The key stream of AES-128 in counter mode, by four T-tables in local memory.
// A word is a column of the state, with row 0 as its top byte, and the last word
// of `counter` counts blocks. Each work-item makes per_item blocks in a row and
// reports a checksum of them. The host expands the key and gives the first
// table: for each byte, its substitute times 2, 1, 1 and 3.

// Looks up the byte at `shift` of each column.
static inline uint4 look_up(__local const uint *table, uint4 columns, uint shift)
{
    const uint4 i = columns >> shift & 255u;
    return (uint4)(table[i.x], table[i.y], table[i.z], table[i.w]);
}

__kernel void aes(__global uint *checksums, __global const uint *table, __constant uint4 *round_keys,
                  __global const uint4 *counter, uint per_item)
{
    __local uint t[4 * 256];
    for (uint i = get_local_id(0); i < 4 * 256; i += get_local_size(0))
        t[i] = rotate(table[i % 256], 32 - 8 * (i / 256));
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint item = get_global_id(0);
    uint4 block = *counter;
    block.w += item * per_item;
    uint checksum = 0;
    for (uint n = 0; n < per_item; n++) {
        uint4 s = block ^ round_keys[0];
        for (uint r = 1; r < 10; r++)
            s = round_keys[r] ^ look_up(t, s, 24) ^ look_up(t + 256, s.yzwx, 16) ^
                look_up(t + 512, s.zwxy, 8) ^ look_up(t + 768, s.wxyz, 0);
        // The last round does not mix: each row comes from a table that has the plain substitute there.
        s = round_keys[10] ^ (look_up(t + 512, s, 24) & 0xff000000u) ^ (look_up(t + 768, s.yzwx, 16) & 0x00ff0000u) ^
            (look_up(t, s.zwxy, 8) & 0x0000ff00u) ^ (look_up(t + 256, s.wxyz, 0) & 0x000000ffu);
        checksum = (((checksum * 31 + s.x) * 31 + s.y) * 31 + s.z) * 31 + s.w;
        block.w++;
    }
    checksums[item] = checksum;
}
