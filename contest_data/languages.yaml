# The built-in languages. A contest's own languages.yaml changes keys or adds languages in the same
# form; docs/languages.md explains each key.

c:
  name: C
  packages: [gcc, libc6-dev]
  extensions: [c]
  syntax: c
  compile: gcc -x c -std=gnu17 -O2 -DONLINE_JUDGE -static -o main {sources} -lm
  keep: [main]
  run: "{program}/main"
  version: gcc --version
  probe:
    turn: first
    file: sum.c
    source: |
      #include <stdio.h>
      int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }

# gcc takes bits/stdc++.h.gch only where the result is the same. Elsewhere it reads the header
# beside it, which leads on to the real one. Given a source's own opening, `prepare` precompiles that
# instead, and fails unless a sample compiles to the same code with it. The library's header is
# made without ONLINE_JUDGE, which it never reads, so that it serves a `compile` without that too.
# The probe has that header because a machine that is too slow for it must not take runs.
cpp:
  name: C++17
  packages: [g++]
  extensions: [cpp, cc, cxx, c++, C]
  syntax: c
  compile: g++ -x c++ -std=gnu++17 -O2 -DONLINE_JUDGE -static -o main {sources}
  keep: [main]
  run: "{program}/main"
  version: g++ --version
  out_of_memory: std::bad_alloc
  speed_up:
    prepare: >-
      sh -ec 'G="g++ -std=gnu++17 -O2"; if [ -f opening.h ]; then G="$G -DONLINE_JUDGE";
      $G -x c++-header opening.h;
      for s in plain quick; do $G -x c++ -S -isystem . -o $s.s - <$s.txt; done;
      exec cmp plain.s quick.s; fi;
      mkdir bits; echo "#include_next <bits/stdc++.h>" >bits/stdc++.h;
      echo "#include <bits/stdc++.h>" >all.h; $G -x c++-header -o bits/stdc++.h.gch all.h;
      rm all.h'
    flags: -isystem {program} -B/usr/lib/gold-ld -s
  probe:
    turn: first
    file: sum.cpp
    source: |
      #include <bits/stdc++.h>
      int main() { int a, b; std::scanf("%d %d", &a, &b); std::printf("%d\n", a + b); }

cpp20:
  name: C++20
  packages: [g++]
  extensions: [cpp, cc, cxx, c++, C]
  syntax: c
  compile: g++ -x c++ -std=gnu++20 -O2 -DONLINE_JUDGE -static -o main {sources}
  keep: [main]
  run: "{program}/main"
  version: g++ --version
  out_of_memory: std::bad_alloc
  speed_up:
    prepare: >-
      sh -ec 'G="g++ -std=gnu++20 -O2"; if [ -f opening.h ]; then G="$G -DONLINE_JUDGE";
      $G -x c++-header opening.h;
      for s in plain quick; do $G -x c++ -S -isystem . -o $s.s - <$s.txt; done;
      exec cmp plain.s quick.s; fi;
      mkdir bits; echo "#include_next <bits/stdc++.h>" >bits/stdc++.h;
      echo "#include <bits/stdc++.h>" >all.h; $G -x c++-header -o bits/stdc++.h.gch all.h;
      rm all.h'
    flags: -isystem {program} -B/usr/lib/gold-ld -s
  probe:
    file: sum.cpp
    source: |
      #include <bits/stdc++.h>
      auto sum(auto a, auto b) { return a + b; }
      int main() { int a, b; std::scanf("%d %d", &a, &b); std::printf("%d\n", sum(a, b)); }

python3:
  name: Python 3
  packages: [python3]
  extensions: [py, py3]
  needs_utf8: true
  compile: python3 -I -X int_max_str_digits=0 -m py_compile {sources}
  run: python3 -B -X utf8 -X int_max_str_digits=0 {program}/{entry}
  version: python3 --version
  out_of_memory: MemoryError
  probe:
    turn: first
    file: sum.py
    source: print(sum(map(int, input().split())))

# Left alone, PyPy sizes its nursery by the processor's cache and its garbage by the machine's
# memory. Its standard library starts programs such as uname and ldconfig as uuid or dbm is imported.
# That would be SV, so sitecustomize.py makes those attempts fail as if the programs were missing.
pypy3:
  name: PyPy 3
  packages: [pypy3]
  extensions: [py, py3]
  needs_utf8: true
  compile: |-
    sh -c 'mkdir -p .site && echo "$0" >.site/sitecustomize.py && exec "$@"' '
    import _posixsubprocess, os, sys
    def fork_exec(*arguments, start=_posixsubprocess.fork_exec):
        frame = sys._getframe()
        while frame:
            is_standard = frame.f_code.co_filename.startswith(os.path.dirname(os.__file__))
            is_import = frame.f_code.co_name == "<module>"
            is_query = frame.f_globals.get("__name__") in ("platform", "uuid", "ctypes.util")
            if is_standard and (is_import or is_query):
                raise FileNotFoundError("a standard module may not start a program here")
            frame = frame.f_back
        return start(*arguments)
    _posixsubprocess.fork_exec = fork_exec
    ' env PYPY_GC_NURSERY=4MB pypy3 -I -X int_max_str_digits=0 -m py_compile {sources}
  run: >-
    env PYPY_GC_NURSERY=4MB PYPY_GC_MAX_DELTA=32MB PYTHONPATH={program}/.site
    pypy3 -B -X utf8 -X int_max_str_digits=0 {program}/{entry}
  version: env PYPY_GC_NURSERY=4MB pypy3 -I -c "import sys; print(*sys.version.split())"
  out_of_memory: MemoryError
  extra_memory: 128 MiB
  probe:
    file: sum.py
    source: print(sum(map(int, input().split())))

# The old generation alone is as large as the limit, so one array can fill it.
java:
  name: Java
  packages: [default-jdk-headless]
  extensions: [java]
  syntax: java
  needs_utf8: true
  compile: >-
    javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx1g
    -encoding UTF-8 -proc:none -d . {sources}
  keep: ["*.class"]
  run: >-
    java -XX:+UseSerialGC -Xmn32m -Xms{memory_mib+32}m -Xmx{memory_mib+32}m -Xss256m
    -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr -Xlog:disable -XX:-UsePerfData
    -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true -cp {program} {entry}
  entry: jvm_main
  version: javac -version
  paths: [/etc/java*]
  out_of_memory: java.lang.OutOfMemoryError
  extra_memory: 128 MiB
  speed_up:
    prepare: >-
      sh -ec 'echo "import java.util.*; class A { int f(List<Integer> a) {
      for (int x : a) a.sort((p, q) -> p - x); return (a + \"\").length(); } }" >A.java;
      javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Xmx1g -J-XX:ArchiveClassesAtExit=javac.jsa
      -encoding UTF-8 -proc:none -d . A.java'
    flags: -J-XX:SharedArchiveFile={program}/javac.jsa -J-Xlog:disable
  probe:
    file: Sum.java
    source: |
      class Sum {
          public static void main(String[] arguments) {
              java.util.Scanner in = new java.util.Scanner(System.in);
              System.out.println(in.nextInt() + in.nextInt());
          }
      }

kotlin:
  name: Kotlin
  packages: [kotlin]
  extensions: [kt]
  needs_utf8: true
  compile: >-
    kotlinc -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-XX:-PrintWarnings
    -J-Xss64m -J-Xmx1g -d . {sources}
  keep: ["*.class"]
  run: >-
    java -XX:+UseSerialGC -Xmn32m -Xms{memory_mib+32}m -Xmx{memory_mib+32}m -Xss256m
    -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr -Xlog:disable -XX:-UsePerfData
    -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true -cp {program}:{toolchain}/lib/kotlin-stdlib.jar {entry}
  entry: jvm_main
  version: kotlinc -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-XX:-PrintWarnings -version
  paths: [/etc/java*]
  out_of_memory: java.lang.OutOfMemoryError
  extra_memory: 128 MiB
  probe:
    turn: last
    file: sum.kt
    source: fun main() = println(readLine()!!.split(" ").map { it.toInt() }.sum())

pascal:
  name: Pascal
  packages: [fp-compiler, binutils]
  extensions: [pas, pp, dpr, lpr]
  syntax: pascal
  compile: fpc -O2 -dONLINE_JUDGE -Sg -XS -l- -v0ew -FE. -omain {entry}
  keep: [main]
  run: "{program}/main"
  version: fpc -iW
  paths: [/etc/fpc*.cfg]
  out_of_memory: Runtime error 203
  probe:
    file: sum.pas
    source: "var a, b: longint; begin read(a, b); writeln(a + b) end."

# The rustc that rustup puts on PATH only leads to one of these.
rust:
  name: Rust
  packages: [rustc]
  extensions: [rs]
  needs_utf8: true
  look_in: [~/.rustup/toolchains/stable-*/bin, ~/.rustup/toolchains/*/bin]
  compile: >-
    rustc --edition 2021 -O --cfg ONLINE_JUDGE --crate-type bin --crate-name main
    -C strip=debuginfo -o main {entry}
  keep: [main]
  run: "{program}/main"
  version: rustc --version
  out_of_memory: memory allocation of
  probe:
    file: sum.rs
    source: |
      fn main() {
          let mut line = String::new();
          std::io::stdin().read_line(&mut line).unwrap();
          println!("{}", line.split_whitespace().map(|x| x.parse::<i32>().unwrap()).sum::<i32>());
      }

# GOMEMLIMIT makes Go collect its garbage before that passes the limit. Since 1.20, Go compiles
# its standard library on demand; the speed-up holds the usual packages.
go:
  name: Go
  packages: [golang-go]
  extensions: [go]
  needs_utf8: true
  compile: >-
    sh -ec 'export CGO_ENABLED=0 GO111MODULE=off GOCACHE="$HOME/.built";
    [ ! -d {program}/built ] || cp -R {program}/built .built;
    go build -buildmode=exe -o main "$@"; rm -rf .built' sh {sources}
  keep: [main]
  run: env GOMEMLIMIT={memory_mib}MiB {program}/main
  version: go version
  out_of_memory: out of memory
  extra_memory: 32 MiB
  speed_up:
    prepare: >-
      sh -ec 'CGO_ENABLED=0 GO111MODULE=off GOCACHE="$HOME/built"
      go build bufio container/heap container/list fmt math/big math/rand sort strings'
  probe:
    turn: last
    file: sum.go
    source: |
      package main
      import "fmt"
      func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

javascript:
  name: JavaScript
  packages: [nodejs]
  extensions: [js, mjs, cjs]
  compile: sh -ec 'for file; do node --check "$file"; done' sh {sources}
  run: >-
    node --max-old-space-size={memory_mib} --max-semi-space-size=8 --stack-size={memory_mib}000
    {program}/{entry}
  version: node --version
  paths: [/etc/ssl/openssl.cnf]
  out_of_memory: JavaScript heap out of memory
  extra_memory: 96 MiB
  probe:
    file: sum.js
    source: |
      const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
      console.log(a + b);

# Compiling reads the sources without running their directives. A run calls main once, whether or
# not a directive asks for that too.
prolog:
  name: Prolog
  packages: [swi-prolog-core-packages]
  extensions: [pl, pro, prolog]
  needs_utf8: true
  compile: >-
    swipl -q --on-error=status -g 'current_prolog_flag(argv, Words),
    forall((member(File, Words), atom_concat("./", _, File)), (prolog_open_source(File, In),
    repeat, prolog_read_source_term(In, Term, _, []), Term == end_of_file -> true))'
    -t halt -- {sources}
  run: >-
    env SOURCE={program}/{entry} swipl -q -O --on-error=status --stack-limit={memory_mib+1024}m
    -g 'assertz(term_expansion((:- main), []))'
    -g 'assertz(term_expansion((:- initialization(main)), []))'
    -g 'assertz(term_expansion((:- initialization(G, main)), (:- initialization((G, halt)))))'
    -g 'atom_string(None, ""), prompt(_, None), getenv("SOURCE", File),
    file_directory_name(File, Folder), atom_concat(Folder, "/*.pl", All), expand_file_name(All, Files),
    forall((member(Other, Files), \+ same_file(Other, File)), consult(Other)), consult(File)'
    -g 'current_predicate(main/0) -> main ; true' -t halt
  version: swipl --version
  out_of_memory: Stack limit
  extra_memory: 32 MiB
  probe:
    file: sum.pl
    source: |
      main :- read_line_to_string(user_input, Line), split_string(Line, " ", "", Words),
          maplist(number_string, [A, B], Words), Sum is A + B, writeln(Sum).

# Jury programs that bring their own `build` and `run` scripts, as ICPC packages allow. What `build`
# leaves is run from another folder, and symbolic links are not kept. So links become copies, and
# text files get the new folder in place of the old one. A `run` that is a link, or names its
# folder, is started where it really is, and with absolute paths in case it changes to that folder.
scripts:
  name: Build and run scripts
  marker_files: [build, run]
  compile: |
    sh -ec 'chmod -R +x .
    if [ -f build ]; then
      ./build
      if [ ! -L run ] && grep -qsIF "$PWD" run; then mv run run.built; ln -s run.built run; fi
      if [ -L run ]; then
        T=$(realpath -e run)
        [ -x "$T" ] || chmod +x "$T"
        rm run
        cat >run <<"END"
    #!/bin/sh
    for A; do shift; case $A in [!/]*/*) [ ! -e "$A" ] || A=$PWD/$A;; esac; set -- "$@" "$A"; done
    END
        echo "exec \"$T\" \"\$@\"" >>run
      fi
      find . -type l | while read -r L; do
        T=$(realpath -eq "$L") || continue
        if [ -f "$T" ] || [ "${T#"$PWD"/}" != "$T" ]; then rm "$L"; cp -RL "$T" "$L" || true; fi
      done
      grep -rlIZF "$PWD" . | xargs -0r sed -i "s|$PWD\b|{program}|g"
    fi
    chmod +x run'
  run: "{program}/run"
