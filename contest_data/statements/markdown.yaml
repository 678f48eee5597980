# How pandoc writes statements. It finds this folder as ../program in the sandbox.
to: commonmark+pipe_tables+tex_math_dollars-raw_html
wrap: none
verbosity: ERROR
filters: [../program/terminal.lua]
