# frozen_string_literal: true

# Runs one Ruby program many times, each time in a fork of this started interpreter.
#
# None of the program's code runs in this process: a case arrives as two descriptors on the socket that is stdin.
# warm/session.rs describes the replies.
require 'socket'

# All of the driver's names, so that none can meet one of the program's.
module GradeWarmDriver
  # The libraries that work the same after a fork.
  LIBRARIES = %w[bigdecimal bigdecimal/util date json matrix pp prime set stringio strscan time].freeze
  # These start processes or threads, or show addresses, the stack or what is loaded.
  REVEALING = /\b(fork|system|spawn|exec|popen|syscall|Thread|Ractor|Process|Signal|ObjectSpace|GC|TOPLEVEL_BINDING|
                  caller|backtrace|object_id|__id__|SystemStackError|NoMemoryError|Exception|__END__|LOADED_FEATURES)\b|
               \.hash\b|`|%x\W/x
  # A fresh process gets a seed for each case.
  RANDOM = /\b(rand|Random|shuffle|sample)\b/
  # A fork has a little less stack than a fresh process, and fewer rights.
  DOUBTFUL_ERRORS = [SystemStackError, NoMemoryError, SystemCallError, ThreadError].freeze

  module_function

  def refuse(channel, reason)
    channel.write("refused 0 0 #{reason.bytesize}\n#{reason}")
    exit!(0)
  end

  # Gives the reason why the program has to run cold, or nil.
  def vet(folder)
    files = Dir.glob('**/*.rb', base: folder)
    code = files.map { |name| File.binread(File.join(folder, name)).gsub(/^\s*#(?!\{).*/, '') }.join("\n")
    unknown = code.scan(/\brequire[\s(]+["']?([^"'\s)]*)/).flatten - LIBRARIES - files.map { |name| name[0...-3] }
    used = code[REVEALING] || unknown.first
    return "it uses #{used}" if used
    return 'it may use random numbers, which are seeded for each case' if code.match?(RANDOM)

    'this user has no limit on processes' unless can_forbid_processes?
  end

  # Only the libraries that are required before any other code, since loading one changes what that code can do.
  def preload(script)
    head = File.binread(script)[/\A(\s*(#.*|require\s*["'][^"']+["'])\s*$)*/]
    (head.scan(/^\s*require\s*["']([^"']+)/).flatten & LIBRARIES).each { |library| require library }
  end

  # With no way to start a process or a thread, nothing of a case outlives it.
  def forbid_processes
    Process.setrlimit(:NPROC, 0, 0)
  end

  def can_forbid_processes?
    child = fork do
      forbid_processes
      Thread.new { exit!(1) }.join
    rescue ThreadError
      exit!(0)
    end
    Process.wait2(child)[1].success?
  end

  def cpu_of_children
    Process.times.then { |times| times.cutime + times.cstime }
  end

  # Returns only in a fork, whose standard streams are those of a case. It gives the pipe for the fork's peak memory.
  def serve(channel)
    loop do
      byte, _, _, rights = channel.recvmsg(1, scm_rights: true)
      exit!(0) if byte.nil? || byte.empty?
      streams = rights.unix_rights
      peak, report = IO.pipe
      child = fork
      return report.tap { become_case(streams, [channel, peak]) } unless child

      [*streams, report].each(&:close)
      channel.write(reply_on(child, peak))
    end
  end

  def become_case(streams, others)
    [$stdin, $stdout].zip(streams) { |standard, stream| standard.reopen(stream).sync = false }
    $stderr.reopen(File::NULL, 'w')
    [*streams, *others].each(&:close)
    forbid_processes
  end

  # A fork that reports no memory has ended in an unusual way, which only a fresh process can name.
  def reply_on(child, peak)
    before = cpu_of_children
    status = Process.wait2(child)[1]
    kibibytes = peak.read(20).tap { peak.close }
    ending = kibibytes ? status.exitstatus || 'failed' : 'unsure'
    "#{ending} #{((cpu_of_children - before) * 1e6).round} #{kibibytes.to_i * 1024} 0\n"
  end

  # Being the first to be registered, this runs after the program's own work at exit.
  def report_at_exit(report)
    at_exit do
      next if DOUBTFUL_ERRORS.any? { |kind| $!.is_a?(kind) }

      report.syswrite(File.read('/proc/self/status')[/^VmHWM:\s*(\d+)/, 1])
    end
  end

  def start(script)
    channel = UNIXSocket.for_fd($stdin.fcntl(0, 3))
    vet(File.dirname(script))&.then { |reason| refuse(channel, reason) }
    preload(script)
    GC.start
    channel.write("ready 0 0 0\n")
    report_at_exit(serve(channel))
    $PROGRAM_NAME = script
  end
end

load GradeWarmDriver.start(ARGV.shift)
