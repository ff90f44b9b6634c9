/* Numbers that planners must not use twice: the kinds of note on a value (fk_op_set_note), and the
 * kins of hints. */
#ifndef FK_OPS_TOOLS_NOTES_H
#define FK_OPS_TOOLS_NOTES_H

enum { NOTE_EPILOGUE = 1, NOTE_ZERO_PADDING };
enum { FIRST_EPILOGUE_KIN = 1, FIRST_STRIP_KIN = FIRST_EPILOGUE_KIN + 16 };

#endif
