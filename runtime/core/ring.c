#include "core/ring.h"

void fm_ring_init(struct fm_ring *ring, void *storage, size_t capacity)
{
    ring->bytes = storage;
    ring->capacity = capacity;
    ring->read_seen = 0;
    atomic_init(&ring->written, 0);
    atomic_init(&ring->read, 0);
}

static void copy_out(const struct fm_ring *ring, size_t position, void *data, size_t size)
{
    size_t offset = position & (ring->capacity - 1);
    size_t first = size < ring->capacity - offset ? size : ring->capacity - offset;
    memcpy(data, ring->bytes + offset, first);
    memcpy((uint8_t *)data + first, ring->bytes, size - first);
}

bool fm_ring_pop(struct fm_ring *ring, struct fm_ring_header *header, void *record)
{
    if (fm_ring_used(ring) == 0)
        return false;
    size_t position = atomic_load_explicit(&ring->read, memory_order_relaxed);
    copy_out(ring, position, header, sizeof *header);
    copy_out(ring, position + sizeof *header, record, header->size);
    atomic_store_explicit(&ring->read, position + sizeof *header + header->size,
                          memory_order_release);
    return true;
}
