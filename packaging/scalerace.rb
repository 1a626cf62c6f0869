# A release fills in the addresses and the checksum.
class Scalerace < Formula
  desc "Deterministic simulator of cluster scaling that finds races"
  homepage "@HOMEPAGE@"
  url "@URL@"
  sha256 "@SHA256@"

  depends_on "boost" => :build
  depends_on "pkgconf" => :build
  depends_on "glib"
  depends_on "gnuplot"
  depends_on "libevent"
  depends_on "libyaml"
  depends_on "lua@5.4"
  depends_on "sqlite"
  depends_on "yajl"

  uses_from_macos "zlib"

  def install
    system "./configure", "--with-boost-context=#{Formula["boost"].opt_lib}/libboost_context.a",
           *std_configure_args
    system "make", "install", "completiondir=#{bash_completion}"
  end

  test do
    system bin/"scalerace", "init", "library"
    assert_match " passed, 0 failed", shell_output("#{bin}/scalerace run library/scenarios")
  end
end
