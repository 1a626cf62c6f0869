AC_INIT([scalerace], [0.1.0])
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
PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.68 yaml-0.1 sqlite3 >= 3.35 yajl >= 2 zlib libevent_extra libevent_core $lua >= 5.4])
PKG_CHECK_MODULES([CUNIT], [cunit], [], [AC_MSG_WARN([CUnit is missing: `make check' will not build])])
AC_SEARCH_LIBS([sqrt], [m])

# Tasks switch 50 times faster through Boost.Context than through swapcontext. Its static archive
# needs no C++ library.
AC_ARG_WITH([boost-context],
  [AS_HELP_STRING([--without-boost-context], [switch tasks with swapcontext, which is far slower])],
  [], [with_boost_context=check])
AS_IF([test "$with_boost_context" != no],
  [AC_CHECK_LIB([:libboost_context.a], [jump_fcontext],
    [LIBS="-l:libboost_context.a $LIBS"
     AC_DEFINE([HAVE_FCONTEXT], [1], [Define if Boost.Context's jump_fcontext links.])],
    [AS_IF([test "$with_boost_context" = yes],
      [AC_MSG_ERROR([libboost_context.a was not found])],
      [AC_MSG_WARN([libboost_context.a was not found: simulations will be several times slower])])])])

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
