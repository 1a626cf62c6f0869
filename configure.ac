AC_INIT([scalerace], [0.2.0])
AC_CONFIG_SRCDIR([sim/sim.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# The kernel wakes a third more tasks a second at -O3 than at autoconf's -O2.
: ${CFLAGS="-g -O3"}
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

# Lua's package has another name on each system.
for lua in lua5.4 lua-5.4 lua54 lua; do
  PKG_CHECK_EXISTS([$lua >= 5.4 $lua < 5.5], [break])
done
modules="glib-2.0 >= 2.68 yaml-0.1 sqlite3 >= 3.35 yajl >= 2 zlib libevent_extra libevent_core"
modules="$modules $lua >= 5.4 $lua < 5.5"
PKG_CHECK_MODULES([DEPS], [$modules])
# yajl's flags name include/yajl, but its headers include <yajl/...>. Only under /usr does that work.
yajl_headers=`$PKG_CONFIG --variable=includedir yajl`
AS_CASE([$yajl_headers], [/usr/include/yajl], [], [*/yajl], [DEPS_CFLAGS="$DEPS_CFLAGS -I${yajl_headers%/yajl}"])
# For `make dist-binary`. Only yajl's archive has another name than its shared library.
AC_SUBST([STATIC_LIBS], [`$PKG_CONFIG --static --libs "$modules" 2>/dev/null | sed 's/-lyajl/&_s/'`])
PKG_CHECK_MODULES([CUNIT], [cunit], [], [AC_MSG_WARN([CUnit is missing: `make check' will not build])])
AC_SEARCH_LIBS([sqrt], [m])

# Tasks switch 50 times faster through Boost.Context than through swapcontext. Only its static
# archive exports the C names, and only a path makes every linker take the archive.
AC_ARG_WITH([boost-context],
  [AS_HELP_STRING([--with-boost-context=ARCHIVE], [the path of libboost_context.a])
AS_HELP_STRING([--without-boost-context], [switch tasks with swapcontext, which is far slower])],
  [], [with_boost_context=check])
AS_CASE([$with_boost_context],
  [no], [set --],
  [yes|check], [set -- "`$CC $LDFLAGS -print-file-name=libboost_context.a 2>/dev/null`" \
    "${HOMEBREW_PREFIX-/opt/homebrew}/lib/libboost_context.a" \
    /usr/local/lib/libboost_context.a /usr/lib/libboost_context.a],
  [set -- "$with_boost_context"])
AC_MSG_CHECKING([for Boost.Context's archive])
boost_context=no
saved_LIBS=$LIBS
for archive; do
  test -f "$archive" || continue
  LIBS="$archive $saved_LIBS"
  AC_LINK_IFELSE([AC_LANG_CALL([], [jump_fcontext])], [boost_context=$archive; break], [LIBS=$saved_LIBS])
done
AC_MSG_RESULT([$boost_context])
AS_IF([test "$boost_context" != no],
  [AC_DEFINE([HAVE_FCONTEXT], [1], [Define if Boost.Context's jump_fcontext links.])],
  [AS_CASE([$with_boost_context],
    [no], [],
    [check], [AC_MSG_WARN([libboost_context.a was not found: simulations will be several times slower])],
    [AC_MSG_ERROR([libboost_context.a was not found, or does not link])])
   # musl declares swapcontext, but does not define it.
   AC_SEARCH_LIBS([swapcontext], [ucontext], [],
     [AC_MSG_ERROR([this C library has no swapcontext: install libboost_context.a or libucontext])])])

# The event loop crosses many small files, so inlining between them pays.
AC_ARG_ENABLE([lto],
  [AS_HELP_STRING([--disable-lto], [link faster, at some cost in speed])], [], [enable_lto=yes])
AS_IF([test "$enable_lto" = yes], [
  AC_MSG_CHECKING([whether $CC optimises at link time])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -flto=auto"
  AC_LINK_IFELSE([AC_LANG_PROGRAM()], [LTO_CFLAGS=-flto=auto], [enable_lto=no])
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([$enable_lto])])
AC_SUBST([LTO_CFLAGS])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat warnings as errors])],
  [AS_IF([test "$enableval" = yes], [WERROR_CFLAGS=-Werror])])
AC_SUBST([WERROR_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
