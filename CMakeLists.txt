cmake_minimum_required(VERSION 3.25)
project(agon VERSION 0.2.0 LANGUAGES C)

option(AGON_WERROR "Treat warnings as errors" OFF)
option(AGON_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(AGON_FUZZ "Build the libFuzzer targets; needs clang and AGON_SANITIZE" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE AGON_VERSION="${PROJECT_VERSION}")
add_compile_options(
    -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings
    -Wstrict-prototypes -Wmissing-prototypes -Wno-sign-conversion -Wno-unused-parameter
    -fstack-protector-strong $<$<BOOL:${AGON_WERROR}>:-Werror>)
add_link_options(-Wl,--as-needed,-z,relro,-z,now)
if(AGON_SANITIZE)
    add_compile_options(-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()
if(AGON_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
function(agon_require name module)
    # From its cache CMake gives the flags in another order, which would rebuild everything once.
    unset(${name}_FOUND CACHE)
    pkg_check_modules(${name} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${module})
endfunction()

# agon_module(NAME FOLDER [LIBRARY...]): a static library of the sources under FOLDER, except main.c
# and folders that have a CMakeLists.txt of their own. Its include path holds a link to FOLDER and
# nothing else, so a file can include only the modules that its own module names.
function(agon_module name folder)
    set(root ${PROJECT_SOURCE_DIR}/${folder})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/*.c)
    list(REMOVE_ITEM sources ${root}/main.c)
    file(GLOB nested ${root}/*/CMakeLists.txt)
    foreach(list_file ${nested})
        cmake_path(GET list_file PARENT_PATH nested_folder)
        file(GLOB_RECURSE nested_sources ${nested_folder}/*.c)
        list(REMOVE_ITEM sources ${nested_sources})
    endforeach()

    set(headers ${PROJECT_BINARY_DIR}/include/${name})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${headers}/${parent})
    file(CREATE_LINK ${root} ${headers}/${folder} SYMBOLIC)

    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${headers})
    target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# The programs look for their data in ../share/agon, relative to themselves.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/contest_data ${PROJECT_BINARY_DIR}/share/agon SYMBOLIC)

add_subdirectory(shared)
add_subdirectory(broker)
add_subdirectory(tester)
add_subdirectory(console)
add_subdirectory(contest_data/packaging)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
