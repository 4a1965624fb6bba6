# Adds ".osculate" to the name of each template and inline function in the static library `archive`.
# usage: cmake -Darchive=FILE -Dnm=PROGRAM -Dobjcopy=PROGRAM -P rename-inline-code.cmake
#
# Such code is compiled into every file that uses it, as a weak symbol, and the linker keeps one copy of each name.
# A user's copy may have been compiled with other flags: Eigen aligns memory differently under -mavx2, and
# std::isfinite is always true under -ffast-math. Hidden visibility does not keep the copies apart in a static link,
# but different names do.

# These keep their names, which are written here as the compiler mangles them.
# - Everything in osculate::detail. Users do not compile it, and our own programs call its explicit instantiations.
set(internal "^_Z[A-Z]*N[KRO]*8osculate6detail")
# - The variables of osculate, and its classes' type information and virtual tables, which users' code refers to.
set(data "^_Z(T[ISTV]|GV|GR)?Z*N[KRO]*8osculate[^|]*\\|.*(OBJECT|TLS)")
# - The compiler's helpers for exceptions and sanitizers, which are the same under all flags.
set(helpers "^(DW\\.|__)")

set(ENV{LC_ALL} C)
execute_process(COMMAND ${nm} --defined-only --format=sysv ${archive} OUTPUT_FILE ${archive}.symbols ERROR_QUIET
                COMMAND_ERROR_IS_FATAL ANY)
# V, W and u are the kinds of weak symbol. An n names a group of them, such as the variants of one constructor.
file(STRINGS ${archive}.symbols symbols REGEX "^[^|]+\\|[^|]*\\| *[VWun] *\\|")
list(FILTER symbols EXCLUDE REGEX "${internal}|${data}|${helpers}")
list(TRANSFORM symbols REPLACE "^([^ |]+).*" "\\1 \\1.osculate")
list(REMOVE_DUPLICATES symbols)
list(JOIN symbols "\n" renamings)
file(WRITE ${archive}.symbols "${renamings}\n")
execute_process(COMMAND ${objcopy} --redefine-syms=${archive}.symbols ${archive} COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE ${archive}.symbols)
