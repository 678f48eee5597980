# The built-in languages. A contest's own languages.yaml changes keys or adds languages in the same
# form; docs/languages.md explains each key.

c:
  name: C
  extensions: [c]
  compile: gcc -x c -std=gnu17 -O2 -pipe -static -o main {sources} -lm
  run: "{program}/main"
  version: gcc --version
  probe:
    file: sum.c
    source: |
      #include <stdio.h>
      int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }

cpp:
  name: C++17
  extensions: [cpp, cc, cxx, c++, C]
  compile: g++ -x c++ -std=gnu++17 -O2 -pipe -static -o main {sources}
  run: "{program}/main"
  version: g++ --version
  out_of_memory: std::bad_alloc
  probe:
    file: sum.cpp
    source: |
      #include <cstdio>
      int main() { int a, b; std::scanf("%d %d", &a, &b); std::printf("%d\n", a + b); }

python3:
  name: Python 3
  extensions: [py, py3]
  compile: python3 -I -m py_compile {sources}
  run: python3 -B -X utf8 {program}/{entry}
  version: python3 --version
  out_of_memory: MemoryError
  probe:
    file: sum.py
    source: print(sum(map(int, input().split())))

java:
  name: Java
  extensions: [java]
  compile: javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d . {sources}
  run: >-
    java -XX:+UseSerialGC -XX:-UsePerfData -Xms{memory_mib}m -Xmx{memory_mib}m -Xss256m
    -Dfile.encoding=UTF-8 -cp {program} {entry}
  entry: jvm_main
  version: javac -version
  paths: [/etc/java-*]
  out_of_memory: java.lang.OutOfMemoryError
  extra_memory: 128 MiB
  probe:
    file: Sum.java
    source: |
      class Sum {
          public static void main(String[] arguments) {
              java.util.Scanner in = new java.util.Scanner(System.in);
              System.out.println(in.nextInt() + in.nextInt());
          }
      }

# Jury programs that bring their own `build` and `run` scripts, as ICPC packages allow.
scripts:
  name: Build and run scripts
  marker_files: [build, run]
  compile: sh -c "if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run"
  run: "{program}/run"
