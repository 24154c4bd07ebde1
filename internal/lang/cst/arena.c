// A parse makes a small allocation for nearly every token. Taking them from an arena, and
// dropping the tree whole, is cheaper than malloc and free. Outside cst_parse the functions
// here are the C library's, so another user of tree-sitter in the same program is not affected.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "arena.h"

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Small blocks come in multiples of GRAIN, larger ones in powers of two. A freed block is kept for the next of its class.
enum { GRAIN = 16, SMALL = 64, CLASSES = SMALL + 48, CHUNK = 96 << 10, MOST_SPARE = 24 };

typedef struct chunk { struct chunk *next; size_t size; } chunk;
typedef struct header { size_t class; struct header *next_free; } header;

static _Thread_local struct {
  int open;
  uint64_t work, most_work;
  size_t exhausted;
  chunk *chunks;
  char *at, *end;
  header *freed[CLASSES];
} arena;

// Chunks kept from parse to parse: the C library would hand them back to the kernel, to be faulted in again.
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static chunk *spare[MOST_SPARE];
static int spares;

static size_t class_size(size_t class) {
  return class <= SMALL ? class * GRAIN : (size_t)SMALL * GRAIN << (class - SMALL);
}

static size_t class_of(size_t size) {
  if (size <= SMALL * GRAIN) return (size + GRAIN - 1) / GRAIN;
  size_t class = SMALL + 1;
  while (class_size(class) < size) class++;
  return class;
}

// As tree-sitter's own allocator does, this ends the program when memory runs out: the parser checks for nothing.
void *cst_checked(void *memory, size_t size) {
  if (memory == NULL && size > 0) {
    fputs("sworn: out of memory while parsing\n", stderr);
    abort();
  }
  return memory;
}

static char *new_chunk(size_t size) {
  pthread_mutex_lock(&spare_lock);
  chunk *c = size == CHUNK && spares > 0 ? spare[--spares] : NULL;
  pthread_mutex_unlock(&spare_lock);
  if (c == NULL) c = cst_checked(malloc(sizeof(chunk) + size), 1);
  c->size = size;
  c->next = arena.chunks;
  arena.chunks = c;
  return (char *)(c + 1);
}

const size_t *cst_spend(uint64_t work) {
  arena.work += work;
  arena.exhausted = arena.work > arena.most_work;
  return &arena.exhausted;
}

static void *arena_malloc(size_t size) {
  if (!arena.open) return cst_checked(malloc(size), size);
  cst_spend(size);
  size_t class = class_of(size), need = sizeof(header) + class_size(class);
  header *h = arena.freed[class];
  if (h != NULL) {
    arena.freed[class] = h->next_free;
  } else if (need > CHUNK / 4) {
    h = (header *)new_chunk(need);
  } else {
    if ((size_t)(arena.end - arena.at) < need) {
      arena.at = new_chunk(CHUNK);
      arena.end = arena.at + CHUNK;
    }
    h = (header *)arena.at;
    arena.at += need;
  }
  h->class = class;
  return h + 1;
}

static void arena_free(void *memory) {
  if (!arena.open) {
    free(memory);
  } else if (memory != NULL) {
    header *h = (header *)memory - 1;
    h->next_free = arena.freed[h->class];
    arena.freed[h->class] = h;
  }
}

static void *arena_calloc(size_t count, size_t size) {
  return memset(arena_malloc(count * size), 0, count * size);
}

static void *arena_realloc(void *memory, size_t size) {
  if (!arena.open) return cst_checked(realloc(memory, size), size);
  if (memory == NULL) return arena_malloc(size);
  size_t room = class_size(((header *)memory - 1)->class);
  if (size <= room) return memory;
  void *larger = memcpy(arena_malloc(size), memory, room);
  arena_free(memory);
  return larger;
}

__attribute__((constructor)) static void install(void) {
  ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free);
}

void cst_arena_begin(uint64_t most_work) {
  arena.open = 1;
  arena.most_work = most_work;
}

void cst_arena_end(void) {
  pthread_mutex_lock(&spare_lock);
  for (chunk *c = arena.chunks, *next; c != NULL; c = next) {
    next = c->next;
    if (c->size == CHUNK && spares < MOST_SPARE) {
      spare[spares++] = c;
    } else {
      free(c);
    }
  }
  pthread_mutex_unlock(&spare_lock);
  memset(&arena, 0, sizeof arena);
}
