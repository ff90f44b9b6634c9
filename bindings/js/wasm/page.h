/* What the npm package adds to the bridge, and what its JavaScript gives the module. */
#ifndef FK_JS_PAGE_H
#define FK_JS_PAGE_H

#include "bridge.h"
#include "gl/context/driver.h"

/* Of a device. From then on, it asks the browser for errors only when a result has arrived. */
FK_OPERATION(device_go_remote);

/* Of a device. shape -> a tensor whose texture can take an image */
FK_OPERATION(image_create);

/* Of such a tensor. Has JavaScript upload the image that it holds ready. */
FK_OPERATION(image_write);

#define IMPORT(name) __attribute__((import_module("webgl"), import_name(#name)))

/* src/webgl.ts has these. Contexts go by number, and all but the first two are of the current one.
 */
IMPORT(enter) bool fk_page_enter(int context);
IMPORT(close) void fk_page_close(int context);
IMPORT(current) int fk_page_current(void);
IMPORT(version) int fk_page_version(void);
IMPORT(enableExtension) bool fk_page_enable(const char *extension);
IMPORT(copyString) void fk_page_copy_string(GLenum name, GLsizei size, char *text);
IMPORT(isLost) bool fk_page_is_lost(void);
IMPORT(giveError) bool fk_page_give_error(GLenum code);
IMPORT(textureVersion) unsigned fk_page_texture_version(GLuint texture);
IMPORT(uploadImage) void fk_page_upload_image(void);
IMPORT(seconds) double fk_page_seconds(void);

#endif
