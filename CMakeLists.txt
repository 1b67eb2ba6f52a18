cmake_minimum_required(VERSION 3.18)
project(driftgate VERSION 0.1.0 LANGUAGES C)

option(DG_WERROR "Treat warnings as errors" OFF)
option(DG_TESTS "Build the unit tests" OFF)
option(DG_BENCH "Build the benchmarks' programs" OFF)
set(DG_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(CheckPIESupported)
check_pie_supported()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE DG_VERSION="${PROJECT_VERSION}")
if(DG_SANITIZE)
    add_compile_options(-fsanitize=${DG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${DG_SANITIZE})
    add_compile_definitions(DG_SANITIZED)
    if(DG_SANITIZE MATCHES address)
        add_compile_definitions(DG_ASAN)
    endif()
else()
    add_compile_options(-fstack-protector-strong)
    add_compile_definitions($<$<NOT:$<CONFIG:Debug>>:_FORTIFY_SOURCE=2>)
    add_link_options(LINKER:-z,relro,-z,now)
    # With BUILD_SHARED_LIBS, a part that uses one it does not name below fails to link.
    string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,--no-undefined")
endif()

set(DG_WARNINGS
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
    -Wstrict-prototypes -Wmissing-prototypes -Wimplicit-fallthrough
    $<$<BOOL:${DG_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(crypto REQUIRED IMPORTED_TARGET libcrypto>=3)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.85)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2>=1.5)
pkg_check_modules(jsonc REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(pq REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

# One part of the program: the library dg_NAME, made of the sources in FOLDERS.
function(dg_part name)
    cmake_parse_arguments(part "" "" "FOLDERS;USES" ${ARGN})
    list(TRANSFORM part_FOLDERS APPEND /*.c)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part_FOLDERS})
    add_library(dg_${name} ${sources})
    target_compile_options(dg_${name} PRIVATE ${DG_WARNINGS})
    target_link_libraries(dg_${name} PUBLIC ${part_USES})
endfunction()

dg_part(doc FOLDERS analysis/base analysis/doc analysis/source
    USES PkgConfig::crypto PkgConfig::yaml)
dg_part(jsonc FOLDERS analysis/jsonc USES dg_doc PkgConfig::jsonc)
dg_part(report FOLDERS analysis/report USES dg_doc)
dg_part(schema FOLDERS analysis/schema USES dg_report PkgConfig::pcre2 m)
dg_part(graph FOLDERS analysis/graph USES dg_report)
dg_part(brokers FOLDERS analysis/brokers USES dg_graph PkgConfig::pcre2 m)
dg_part(analysis FOLDERS analysis/scan analysis/delivery analysis/drift analysis/index
    USES dg_brokers dg_jsonc dg_schema)
dg_part(render FOLDERS render USES dg_analysis)
dg_part(config FOLDERS config USES dg_report)
dg_part(clock FOLDERS vcs/clock)
dg_part(git FOLDERS vcs/git USES dg_doc PkgConfig::git2)
dg_part(web FOLDERS vcs/web USES dg_doc PkgConfig::curl)
dg_part(forge FOLDERS vcs/forge USES dg_jsonc dg_clock PkgConfig::curl Threads::Threads)
dg_part(bot FOLDERS bot/catalog bot/doctor bot/index bot/log bot/metrics bot/mirror bot/pages
        bot/process bot/review bot/server bot/setup bot/store bot/verify
    USES dg_analysis dg_config dg_forge dg_git dg_render dg_web PkgConfig::microhttpd
        PkgConfig::pq PkgConfig::seccomp PkgConfig::sqlite)

file(GLOB cli_sources CONFIGURE_DEPENDS bot/cli/*.c)
add_executable(driftgate ${cli_sources})
target_compile_options(driftgate PRIVATE ${DG_WARNINGS})
target_link_libraries(driftgate PRIVATE dg_bot)

if(DG_BENCH)
    add_executable(bench_pairs tests/bench/pairs.c)
    target_link_libraries(bench_pairs PRIVATE dg_schema)
endif()

include(config/install.cmake)

if(DG_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
    add_subdirectory(tests/fuzz)
endif()
