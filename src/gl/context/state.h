/* Working inside someone else's GL state.
 *
 * Every change to the context's state goes through here. The first change to a setting notes
 * the host's value, and fk_state_end puts back what was noted, so a call pays only for the state
 * that it needs. */
#ifndef FK_GL_CONTEXT_STATE_H
#define FK_GL_CONTEXT_STATE_H

#include "gl/context/setting.h"

typedef enum StateMode {
    STATE_OWN,       /* Nobody else touches the context: neutralise it once. */
    STATE_OVERWRITE, /* Neutralise in every call. */
    STATE_PRESERVE   /* Neutralise in every call, and restore. */
} StateMode;

/* What neutral state is wanted for. */
typedef enum GlActivity {
    FOR_DRAWING,
    FOR_POINTS,  /* besides that for drawing */
    FOR_SHOWING, /* likewise, in a framebuffer of the host's */
    FOR_UPLOADING,
    FOR_READING,
    FOR_QUERYING,
    ACTIVITY_COUNT
} GlActivity;

enum { MAX_NEUTRAL_SETTINGS = 64, MAX_BINDINGS = 4 * MAX_UNITS + 16, TEXTURE_PARAMETER_COUNT = 11 };

typedef struct NeutralSettings {
    GlSetting items[MAX_NEUTRAL_SETTINGS];
    int count;
    bool applied;
} NeutralSettings;

/* The parameters of one of the host's textures, while ours replace them. */
typedef struct Loan {
    struct Loan *next;
    bool open;
    GLenum target;
    GLuint texture;
    GLfloat parameters[TEXTURE_PARAMETER_COUNT];
} Loan;

/* Vertex attribute 0, where there are no vertex array objects to keep it in. */
typedef struct VertexAttribute {
    GLint enabled, buffer, size, type, normalized, stride, divisor;
    void *pointer;
} VertexAttribute;

typedef struct GlState {
    Driver *driver;
    StateMode mode;
    bool is_open; /* between fk_state_begin and fk_state_end, when the context is surely current */
    NeutralSettings neutral[ACTIVITY_COUNT];
    GLuint vertex_buffer, vertex_array;
    bool vertices_bound, scissored;

    /* The host's own. */
    GlSetting saved[ACTIVITY_COUNT * MAX_NEUTRAL_SETTINGS + MAX_BINDINGS];
    int saved_count;
    Loan *loans;
    VertexAttribute attribute;
    GLenum pending_error;
} GlState;

/* `state` starts zeroed. */
void fk_state_init(GlState *state, Driver *driver, StateMode mode);

/* Deletes our GL objects. */
void fk_state_release(GlState *state);

/* The other functions are called between these two. GL's error flag starts clear. */
void fk_state_begin(GlState *state);
void fk_state_end(GlState *state);

void fk_state_set(GlState *state, const GlSetting *setting);

/* Switches off all that could alter the results of a draw or clear, an upload, a read or a query.
 */
void fk_state_neutralise(GlState *state, GlActivity activity);

typedef struct Box {
    int x, y, width, height;
} Box;

/* Confines draws and clears to `box`, or to nothing less than the target if it is NULL. Also
 * neutralises the state for drawing. */
void fk_state_scissor(GlState *state, const Box *box);

/* Masks off the channels whose bits are set, of RGBA from the lowest, until it is given 0. */
void fk_state_keep_channels(GlState *state, unsigned channels);

/* Combines what is drawn with what is there, both unweighted, until it is given GL_NONE. */
void fk_state_blend(GlState *state, GLenum equation);

/* Also makes the unit active, and takes any sampler object off it. `target` is GL_TEXTURE_2D,
 * GL_TEXTURE_2D_ARRAY or GL_TEXTURE_EXTERNAL_OES. */
void fk_state_bind_texture(GlState *state, int unit, GLuint texture, GLenum target);

/* Gives the host's texture that was just bound the parameters of one of ours. `loan` starts
 * zeroed, and must last until fk_state_end. */
void fk_state_borrow_texture(GlState *state, GLuint texture, GLenum target, Loan *loan);

/* Feeds vertex attribute 0 with the corners of two shapes. The strip covers the viewport. The
 * triangle covers the viewport's first quarter, over which its TexCoords go from 0 to 1. Both
 * come again for each widening, along which TexCoords go LEAST_SAFE_SIDE times as far. */
enum { FIRST_OF_STRIP = 0, FIRST_OF_TRIANGLE = 4, CORNERS_A_WIDENING = 7 };
typedef enum Widening { WIDEN_NONE, WIDEN_ACROSS, WIDEN_DOWN, WIDENINGS } Widening;
void fk_state_bind_vertices(GlState *state);

/* Feeds it from a buffer of unsigned shorts instead, until it is given 0. */
void fk_state_bind_numbers(GlState *state, GLuint buffer);

#endif
