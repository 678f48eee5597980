agon_require(archive libarchive)
agon_require(glib glib-2.0)
agon_require(jansson jansson)
agon_require(md4c md4c)
agon_require(sodium libsodium)
agon_require(xml libxml-2.0)
agon_require(yaml yaml-0.1)
find_library(CSV_LIBRARY csv REQUIRED)

agon_module(agon_base shared/base
    PkgConfig::glib PkgConfig::jansson PkgConfig::sodium PkgConfig::yaml m)
agon_module(agon_contest shared/contest agon_base ${CSV_LIBRARY})
agon_module(agon_problem shared/problem agon_contest)
agon_module(agon_package shared/package agon_problem PkgConfig::archive PkgConfig::md4c PkgConfig::xml)
agon_module(agon_scoring shared/scoring agon_problem)

agon_require(protobuf libprotobuf-c)
agon_require(zmq libzmq)
find_program(PROTOC protoc-c REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} wire/*.proto)
list(TRANSFORM schemas REPLACE "wire/(.*)proto" "${generated}/\\1pb-c.c" OUTPUT_VARIABLE message_sources)
list(TRANSFORM message_sources REPLACE "c$" "h" OUTPUT_VARIABLE message_headers)
add_custom_command(
    OUTPUT ${message_sources} ${message_headers}
    COMMAND ${PROTOC} -I wire --c_out ${generated} ${schemas}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${schemas})
agon_module(agon_wire shared/wire agon_scoring PkgConfig::protobuf PkgConfig::zmq)
target_sources(agon_wire PRIVATE ${message_sources})
target_include_directories(agon_wire SYSTEM PUBLIC ${generated})
