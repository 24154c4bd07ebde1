#include <stdint.h>

// One node of a flattened tree. Nodes lie in preorder; `after` is the index past the subtree.
typedef struct {
  uint32_t pos, end, line, end_line, after;
  uint16_t symbol;
  uint8_t field, flags;
} cst_node;

enum { CST_NAMED = 1, CST_EXTRA = 2, CST_BROKEN = 4 };
enum { CST_OK, CST_TOO_COSTLY, CST_TOO_DEEP };

typedef struct {
  cst_node *nodes; // from malloc
  uint32_t count;
  int status;
} cst_result;

cst_result cst_parse(const void *language, const char *source, uint32_t size, uint64_t most_work, uint32_t max_depth);
const char *cst_symbol_name(const void *language, uint16_t symbol);
