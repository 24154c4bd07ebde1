#include <stddef.h>
#include <stdint.h>

// Between these two calls, tree-sitter's memory on this thread comes from an arena. The second frees it all.
void cst_arena_begin(uint64_t most_work);
void cst_arena_end(void);

// Work is counted in bytes read or allocated, so that it is the same on any machine, however busy.
// cst_spend adds to it, and returns the flag that is up once it has passed most_work.
const size_t *cst_spend(uint64_t work);

// cst_checked returns memory that was just allocated, or ends the program if there was none.
void *cst_checked(void *memory, size_t size);
