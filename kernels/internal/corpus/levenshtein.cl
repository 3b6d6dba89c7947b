// The edit distance from one query to each of many words of up to LONGEST
// letters. A word and a row of its table are private arrays, indexed up to a
// length known only at run time. A word's letters lie one global size apart, so
// that loads coalesce.
#define LONGEST 32

__kernel void levenshtein(__global uint *distances, __global const uchar *letters, __global const uint *lengths,
                          __global const uchar *query, uint query_length)
{
    const uint item = get_global_id(0), items = get_global_size(0);
    const uint count = lengths[item];
    uchar word[LONGEST];
    uint row[LONGEST + 1]; // from the query so far to each prefix of the word
    row[0] = 0;
    for (uint j = 0; j < count; j++) {
        word[j] = letters[j * items + item];
        row[j + 1] = j + 1;
    }

    for (uint i = 0; i < query_length; i++) {
        const uchar letter = query[i];
        uint diagonal = row[0], left = i + 1;
        row[0] = left;
        for (uint j = 0; j < count; j++) {
            const uint above = row[j + 1];
            left = min(min(left, above) + 1, diagonal + (word[j] != letter));
            row[j + 1] = left;
            diagonal = above;
        }
    }
    distances[item] = row[count];
}
