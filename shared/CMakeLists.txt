agon_require(glib glib-2.0)
agon_require(jansson jansson)
agon_require(sodium libsodium)
agon_require(yaml yaml-0.1)
find_library(CSV_LIBRARY csv REQUIRED)

agon_module(agon_base shared/base
    PkgConfig::glib PkgConfig::jansson PkgConfig::sodium PkgConfig::yaml m)
agon_module(agon_contest shared/contest agon_base ${CSV_LIBRARY})
agon_module(agon_problem shared/problem agon_contest)
agon_module(agon_package shared/package agon_problem)
agon_module(agon_scoring shared/scoring agon_problem)

agon_require(protobuf libprotobuf-c)
agon_require(zmq libzmq)
find_program(PROTOC protoc-c REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
    OUTPUT ${generated}/agon.pb-c.c ${generated}/agon.pb-c.h
    COMMAND ${PROTOC} -I ${CMAKE_CURRENT_SOURCE_DIR}/wire --c_out ${generated} agon.proto
    DEPENDS wire/agon.proto)
agon_module(agon_wire shared/wire agon_scoring PkgConfig::protobuf PkgConfig::zmq)
target_sources(agon_wire PRIVATE ${generated}/agon.pb-c.c)
target_include_directories(agon_wire SYSTEM PUBLIC ${generated})
