/* slot_table.h: shorthand for the rows of a table of slots. Define OF as the struct's type. */
#ifndef DG_SLOT_TABLE_H
#define DG_SLOT_TABLE_H

#include "analysis/graph/slots.h"

#define FIELD(name, how, member) name, .kind = DG_SLOT_##how, .offset = offsetof(OF, member)
#define LIST(name, member, table, type)                                                            \
    FIELD(name, LIST, member), .fields = (table), .size = sizeof(type)
#define WORDS(...)                                                                                 \
    .words = (const char *const[])                                                                 \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

#endif
