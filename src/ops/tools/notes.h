/* The kinds of note that planners leave on values: see fk_op_set_note. */
#ifndef FK_OPS_TOOLS_NOTES_H
#define FK_OPS_TOOLS_NOTES_H

enum { NOTE_EPILOGUE = 1, NOTE_ZERO_PADDING };

#endif
