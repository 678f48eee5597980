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
