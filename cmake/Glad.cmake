# Runs glad to make the object library fragkit-glad: the GL types and names, and a loader that
# fills one function table for each context.
#
# Of EGL only the header is used, because glad keeps EGL's functions in globals.
find_program(FRAGKIT_GLAD glad)
if(NOT FRAGKIT_GLAD)
  message(FATAL_ERROR "The runtime needs the program glad, version 2 (Debian: python3-glad). "
                      "Without it, -DFRAGKIT_RUNTIME=OFF builds the generator alone.")
endif()

set(gl_extensions
    GL_ANGLE_framebuffer_blit GL_ANGLE_instanced_arrays GL_ANGLE_pack_reverse_row_order
    GL_APPLE_clip_distance GL_ARB_ES2_compatibility GL_ARB_ES3_compatibility GL_ARB_clip_control
    GL_ARB_draw_buffers_blend GL_ARB_get_program_binary GL_OES_get_program_binary
    GL_ARB_query_buffer_object GL_ARB_robustness GL_EXT_robustness GL_KHR_robustness
    GL_ARB_transform_feedback2 GL_ARB_viewport_array GL_EXT_clip_control GL_EXT_clip_cull_distance
    GL_EXT_draw_buffers GL_EXT_instanced_arrays GL_EXT_texture_filter_anisotropic
    GL_EXT_texture_format_BGRA8888 GL_EXT_texture_storage GL_EXT_unpack_subimage GL_MESA_pack_invert
    GL_NV_framebuffer_blit GL_NV_pixel_buffer_object GL_NV_polygon_mode
    GL_OES_EGL_image_external GL_OES_EGL_image_external_essl3 GL_OES_draw_buffers_indexed
    GL_OES_texture_float GL_OES_texture_half_float GL_OES_vertex_array_object GL_OES_viewport_array)
list(JOIN gl_extensions "," gl_extensions)
set(egl_extensions EGL_EXT_device_enumeration EGL_EXT_platform_base EGL_EXT_platform_device
                   EGL_EXT_create_context_robustness EGL_MESA_platform_surfaceless
                   EGL_KHR_platform_gbm)
list(JOIN egl_extensions "," egl_extensions)

set(glad_folder "${CMAKE_CURRENT_BINARY_DIR}/glad")
set(glad_command "${FRAGKIT_GLAD}" --quiet --reproducible --out-path "${glad_folder}")
add_custom_command(
  OUTPUT "${glad_folder}/src/gl.c" "${glad_folder}/include/glad/gl.h"
         "${glad_folder}/include/glad/egl.h"
  COMMAND ${glad_command} --api egl=1.5 --extensions ${egl_extensions} c
  COMMAND ${glad_command} --merge --api gl:compatibility=3.3,gles2=3.2
          --extensions ${gl_extensions} c --mx
  DEPENDS "${CMAKE_CURRENT_LIST_FILE}"
  COMMENT "Generating the GL loader"
  VERBATIM)

add_library(fragkit-glad OBJECT "${glad_folder}/src/gl.c")
target_include_directories(fragkit-glad SYSTEM PUBLIC "${glad_folder}/include")
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(fragkit-glad PRIVATE -w)
endif()
# A host may link a glad of its own, so ours goes by other names.
target_compile_definitions(
  fragkit-glad
  PUBLIC gladLoadGLContext=fk_glad_load_gl gladLoadGLContextUserPtr=fk_glad_load_gl_with
         gladLoadGLES2Context=fk_glad_load_es gladLoadGLES2ContextUserPtr=fk_glad_load_es_with
         EGL_NO_PLATFORM_SPECIFIC_TYPES)
