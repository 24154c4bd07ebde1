// Parses and flattens in one call from Go: a call per node would cost more than the parse.
// The runtime is linked in by the go-tree-sitter module, whose headers cannot be included
// from here, so the few functions in use are declared again.
#include <stdbool.h>
#include <stdlib.h>
#include "arena.h"
#include "flatten.h"

typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { void *payload; const char *(*read)(void *, uint32_t, TSPoint, uint32_t *); int encoding; } TSInput;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_cancellation_flag(void *, const size_t *);
void *ts_parser_parse(void *, const void *, TSInput);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
const char *ts_language_symbol_name(const void *, uint16_t);

const char *cst_symbol_name(const void *language, uint16_t symbol) {
  return ts_language_symbol_name(language, symbol);
}

static cst_node describe(const TSTreeCursor *cursor) {
  TSNode n = ts_tree_cursor_current_node(cursor);
  return (cst_node){
      .pos = ts_node_start_byte(n),
      .end = ts_node_end_byte(n),
      .line = ts_node_start_point(n).row + 1,
      .end_line = ts_node_end_point(n).row + 1,
      .symbol = ts_node_symbol(n),
      .field = (uint8_t)ts_tree_cursor_current_field_id(cursor),
      .flags = (ts_node_is_named(n) ? CST_NAMED : 0) | (ts_node_is_extra(n) ? CST_EXTRA : 0) |
               (ts_node_has_error(n) ? CST_BROKEN : 0),
  };
}

// While a node is open, its `after` holds the index of its parent.
static void flatten(TSNode root, uint32_t room, uint32_t max_depth, cst_result *out) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t open = 0, depth = 0;
  for (;;) {
    if (out->count == room || depth > max_depth) {
      out->status = CST_TOO_DEEP;
      break;
    }
    out->nodes[out->count] = describe(&cursor);
    out->nodes[out->count].after = open;
    open = out->count++;
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      depth++;
      continue;
    }
    for (;;) {
      uint32_t parent = out->nodes[open].after;
      out->nodes[open].after = out->count;
      open = parent;
      if (depth == 0) goto done;
      if (ts_tree_cursor_goto_next_sibling(&cursor)) break;
      ts_tree_cursor_goto_parent(&cursor);
      depth--;
    }
  }
done:
  ts_tree_cursor_delete(&cursor);
}

typedef struct { const char *bytes; uint32_t size; } text;

// The lexer gets the text in small pieces, so that reading it over and over counts as work.
static const char *read_piece(void *payload, uint32_t at, TSPoint point, uint32_t *size) {
  enum { PIECE = 256, WORK_PER_BYTE = 8 };
  const text *source = payload;
  *size = at < source->size ? source->size - at : 0;
  if (*size > PIECE) *size = PIECE;
  if (*cst_spend(*size * WORK_PER_BYTE)) *size = 0;
  return *size == 0 ? "" : source->bytes + at;
}

cst_result cst_parse(const void *language, const char *source, uint32_t size, uint64_t most_work, uint32_t max_depth) {
  cst_result out = {0};
  cst_arena_begin(most_work);
  const size_t *exhausted = cst_spend(0);
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_cancellation_flag(parser, exhausted);
  void *tree = ts_parser_parse(parser, NULL, (TSInput){.payload = &(text){source, size}, .read = read_piece});
  ts_parser_delete(parser); // the grammar's scanner has memory of its own
  if (tree == NULL || *exhausted) {
    out.status = CST_TOO_COSTLY;
  } else {
    TSNode root = ts_tree_root_node(tree);
    uint32_t room = ts_node_descendant_count(root) + 1;
    out.nodes = cst_checked(malloc((size_t)room * sizeof(cst_node)), 1);
    flatten(root, room, max_depth, &out);
  }
  cst_arena_end(); // and the tree with it
  return out;
}
