pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC dg_doc PkgConfig::check)
target_compile_options(test_support PUBLIC -Wall -Wextra -Wno-missing-field-initializers)
target_compile_definitions(test_support PUBLIC DG_PROJECT_DIR="${PROJECT_SOURCE_DIR}")

# PART/NAME_test.c is one program, linked with dg_PART and the other sources in its folder.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(source ${programs})
    get_filename_component(part ${source} DIRECTORY)
    get_filename_component(name ${source} NAME_WE)
    file(GLOB helpers CONFIGURE_DEPENDS ${part}/*.c)
    list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
    add_executable(${part}_${name} ${source} ${helpers})
    target_link_libraries(${part}_${name} PRIVATE dg_${part} test_support)
    add_test(NAME ${part}_${name} COMMAND ${part}_${name})
    set_tests_properties(${part}_${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
target_link_libraries(render_inert_test PRIVATE PkgConfig::cmark)
