# frozen_string_literal: true

# Records what a Ruby program calls, as a Chrome trace that Spanlane opens. Works on CRuby, and on `jruby --debug`.
#
#   SPANLANE_TRACE=out.json ruby -r ./spanlane.rb app.rb
#   SPANLANE_TRACE=out.json SPANLANE_OFF=c,block ruby -r ./spanlane.rb app.rb
#
#   Spanlane.record("out.json", off: [:c]) { work }
#
# Loading this file installs no hook and requires no library, so it costs nothing until a recording starts.
module Spanlane
  # The TracePoint events behind each category.
  # @return [Hash{Symbol => Array<Symbol>}]
  CATEGORIES = {
    method: %i[call return],
    block: %i[b_call b_return],
    c: %i[c_call c_return],
    raise: %i[raise]
  }.freeze

  class << self
    # Records the block, and whatever other threads do meanwhile.
    # @param (see start)
    # @return [Object] the block's value
    def record(path, off: [])
      start(path, off: off)
      begin
        yield
      ensure
        stop
      end
    end

    # Records until {stop}.
    # @param path [String, Pathname] the file to write; "%p" in it stands for the process id
    # @param off [Array<Symbol, String>] the categories to leave out
    # @return [void]
    # @raise [ArgumentError] if a category is unknown
    # @raise [RuntimeError] if a recording is running
    # @raise [SystemCallError] if the file cannot be written
    def start(path, off: [])
      raise "a Spanlane recording is already running" if @recorder

      events = events_without(off.map(&:to_sym))
      @recorder = Recorder.new(Writer.new(path.to_s.gsub("%p", Process.pid.to_s)), events)
      @recorder.start
    end

    # Ends the recording, if there is one.
    # @return [void]
    def stop
      @recorder&.stop
      @recorder = nil
    end

    # Records until the program exits, if SPANLANE_TRACE asks for it.
    # @return [void]
    def start_from_environment
      path = ENV.fetch("SPANLANE_TRACE", "")
      return if path.empty?

      # A Ruby that this one starts would write over the same file.
      ENV.delete("SPANLANE_TRACE") unless path.include?("%p")
      at_exit { stop }
      start(path, off: ENV.fetch("SPANLANE_OFF", "").scan(/[^,\s]+/))
    rescue ArgumentError, SystemCallError => e
      abort "spanlane: #{e.message}"
    end

    private

    # @param off [Array<Symbol>]
    # @return [Array<Symbol>] TracePoint events
    def events_without(off)
      unknown = off - CATEGORIES.keys
      unless unknown.empty?
        raise ArgumentError, "there is no category \"#{unknown.first}\", only #{CATEGORIES.keys.join(', ')}"
      end

      wanted = CATEGORIES.keys - off
      if !Engine.sends_calls? && (wanted - [:raise]).any?
        warn "spanlane: JRuby reports calls only with --debug, so only raised exceptions are recorded"
        wanted &= [:raise]
      end
      CATEGORIES.values_at(*wanted).flatten
    end
  end

  # Writes events, one system call each. A buffer would lose the calls that matter most, the last ones before a hang
  # or a kill. The file is in append mode, so threads, signal handlers and forked children need no lock.
  class Writer
    # @param value [#to_s] text in any encoding
    # @return [String] a JSON string
    def self.quote(value)
      text = value.to_s
      text = text.dup.force_encoding(Encoding::UTF_8) if [Encoding::BINARY, Encoding::US_ASCII].include?(text.encoding)
      text = text.encode(Encoding::UTF_8, invalid: :replace, undef: :replace).scrub
      "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}\""
    end

    # @param path [String]
    def initialize(path)
      @file = File.open(path, File::WRONLY | File::CREAT | File::TRUNC | File::APPEND, binmode: true)
      @owner = Process.pid
      @origin = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
      write("[\n")
    end

    # @return [Integer] nanoseconds since the recording started
    def now
      Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond) - @origin
    end

    # @param members [String] JSON members that say what happened
    # @param place [String] the members "pid" and "tid"
    # @param time [Integer] nanoseconds
    # @return [void]
    def event(members, place, time)
      write(format("{%s,%s,\"ts\":%d.%03d},\n", members, place, time / 1000, time % 1000))
    end

    # @param what ["process_name", "thread_name"]
    # @param place [String]
    # @param name [String]
    # @return [void]
    def label(what, place, name)
      write("{\"ph\":\"M\",\"name\":\"#{what}\",#{place},\"args\":{\"name\":#{Writer.quote(name)}}},\n")
    end

    # Ends the array with an event that needs no comma. A forked child leaves that to its parent.
    # @return [void]
    def close
      labels = "\"args\":{\"labels\":\"#{RUBY_ENGINE} #{RUBY_ENGINE_VERSION}\"}"
      write("{\"ph\":\"M\",\"name\":\"process_labels\",\"pid\":#{@owner},#{labels}}\n]\n") if Process.pid == @owner
      file = @file
      @file = nil
      file&.close
    end

    private

    # A failure ends the trace, not the program.
    # @param text [String]
    # @return [void]
    def write(text)
      return unless (file = @file)

      written = file.syswrite(text)
      write(text.byteslice(written..-1)) if written < text.bytesize
    rescue SystemCallError, IOError => e
      warn "spanlane: the trace ends here: #{e.message}" if @file
      @file = nil
    end
  end

  # The open calls of one thread or fiber.
  class Track
    # @return [Integer] the process that it belongs to
    attr_reader :pid

    # @param writer [Writer]
    # @param tid [Integer]
    # @param root [Track, nil] the thread's own track, if this one is a fiber's
    def initialize(writer, tid, root)
      @writer = writer
      @tid = tid
      @root = root
      @pid = Process.pid
      @place = "\"pid\":#{@pid},\"tid\":#{tid}"
      @thread = Thread.current
      @levels = []
      @latest = 0
      update_name
    end

    # @return [String]
    def name
      return "Fiber #{@tid} of #{@root.name}" if @root

      @thread.name || (@thread == Thread.main ? "main" : "Thread #{@tid}")
    end

    # @return [Integer] the number of open calls
    def depth
      @levels.size
    end

    # @param members [String] those of a "B" event
    # @param level [Integer] the frame's distance from the bottom of the stack
    # @return [void]
    def enter(members, level)
      mark(members, level)
      @levels.push(level)
    end

    # Writes an event that happens at `level`, which shows that no call at that level is still running.
    # @param (see #enter)
    # @return [void]
    def mark(members, level)
      leave(level)
      @writer.event(members, @place, @latest = @writer.now)
    end

    # Ends the calls at `level` and deeper. The return of a call from before the recording finds none.
    # @param level [Integer]
    # @param time [Integer, nil] nanoseconds, if not now
    # @return [void]
    def leave(level, time = nil)
      while !@levels.empty? && @levels.last >= level
        @levels.pop
        @writer.event('"ph":"E"', @place, @latest = time || @writer.now)
        update_name if @levels.empty?
      end
    end

    # Calls that are still running on another thread or in a suspended fiber stay unfinished.
    # @param current [Boolean] whether this is the track that stops the recording
    # @return [void]
    def finish(current)
      leave(0) if current
      leave(0, @latest) unless @thread.alive?
      update_name
    end

    private

    # Programs often name a thread after it has started.
    # @return [void]
    def update_name
      @writer.label("thread_name", @place, @name = name) unless @name == name
    end
  end

  # CRuby pairs every call with a return, and describes both.
  module CRuby
    module_function

    # @return [Boolean]
    def sends_calls?
      true
    end

    # @return [nil] as the track's own count of open calls is enough
    def level(_event, _stack); end

    # @return [nil]
    def stack; end

    # @param point [TracePoint]
    # @return [Module, nil] where the method is defined
    def owner(point)
      point.defined_class
    end

    # @param point [TracePoint]
    # @return [#path, #lineno]
    def location(point, _stack)
      point
    end
  end

  # JRuby sends no return for a frame that a raise, break, throw or non-local return unwinds, and its events have
  # neither the right class nor the right line. The real stack makes up for that.
  module JRuby
    CLASS_OF = Kernel.instance_method(:class)
    METHOD_OF = Kernel.instance_method(:method)

    module_function

    # @return [Boolean]
    def sends_calls?
      require "java"
      Java::OrgJruby::RubyInstanceConfig.FULL_TRACE_ENABLED
    end

    # @return [Array<Thread::Backtrace::Location>] the program's frames, innermost first
    def stack
      caller_locations(0).drop_while { |frame| frame.path == __FILE__ }
    end

    # A C method's own frame is not on the stack when its events are sent, and a raise has none.
    # @param event [Symbol]
    # @param stack [Array<Thread::Backtrace::Location>]
    # @return [Integer]
    def level(event, stack)
      stack.size + (%i[c_call c_return raise].include?(event) ? 1 : 0)
    end

    # @param point [TracePoint]
    # @return [Module, nil] where the method is defined; nil for a built-in one, whose receiver JRuby does not give
    def owner(point)
      return if point.event == :c_call

      first = method = METHOD_OF.bind(point.self).call(point.method_id)
      method = method.super_method while method && method.source_location != [point.path, point.lineno]
      (method || first).owner
    rescue NameError, TypeError
      CLASS_OF.bind(point.self).call
    end

    # @param point [TracePoint]
    # @param stack [Array<Thread::Backtrace::Location>]
    # @return [#path, #lineno]
    def location(point, stack)
      %i[call b_call].include?(point.event) ? point : stack.first || point
    end
  end

  Engine = RUBY_ENGINE == "jruby" ? JRuby : CRuby

  # Turns what TracePoint says into the members of an event, and remembers them for the next call from that place.
  class Describer
    MODULE_NAME = Module.instance_method(:to_s)
    LONGEST_MESSAGE = 200

    def initialize
      @owners = {}.compare_by_identity
      @blocks = {}
      @places = {}
    end

    # @param point [TracePoint] a call of a method, in Ruby or in C
    # @param category [Symbol]
    # @param location [#path, #lineno]
    # @return [String]
    def method_call(point, category, location)
      owner = Engine.owner(point)
      name = (@owners[owner] ||= {})[point.method_id] ||= Writer.quote(method_name(owner, point.method_id))
      "\"ph\":\"B\",\"cat\":\"#{category}\",\"name\":#{name},\"args\":{#{place(location)}}"
    end

    # @param location [#path, #lineno] where the block is written
    # @return [String]
    def block_call(location)
      where = place(location)
      @blocks[where] ||= "\"ph\":\"B\",\"cat\":\"block\",\"name\":#{Writer.quote(block_name)},\"args\":{#{where}}"
    end

    # @param error [Exception]
    # @param location [#path, #lineno]
    # @return [String]
    def exception(error, location)
      what = "\"raise\":#{Writer.quote(error.class)},\"message\":#{Writer.quote(message(error))}"
      "\"ph\":\"i\",\"s\":\"t\",\"cat\":\"raise\",\"name\":\"raise\",\"args\":{#{what},#{place(location)}}"
    end

    private

    # @param location [#path, #lineno]
    # @return [String] the members "file" and "line"
    def place(location)
      path = location.path
      (@places[path] ||= {})[location.lineno] ||= "\"file\":#{Writer.quote(path)},\"line\":#{location.lineno}"
    end

    # @param owner [Module, nil]
    # @param id [Symbol]
    # @return [String] "Array#each" or "File.open", without addresses, which would differ between runs
    def method_name(owner, id)
      return id.to_s unless owner

      name = MODULE_NAME.bind(owner).call.gsub(/:0x\h+/, "")
      owner.singleton_class? ? "#{name.delete_prefix('#<Class:').delete_suffix('>')}.#{id}" : "#{name}##{id}"
    end

    # @return [String] "block in each_word", for the block that has just been entered
    def block_name
      label = caller_locations(0, 12).find { |frame| frame.path != __FILE__ }&.label
      "block in #{label.to_s.sub(/\Ablock (\(\d+ levels\) )?in /, '')}"
    end

    # @param error [Exception]
    # @return [String] empty if the program's own #message fails
    def message(error)
      error.message.to_s[0, LONGEST_MESSAGE]
    rescue StandardError
      ""
    end
  end

  # One recording: sends each event to the track of the fiber that it happens in.
  class Recorder
    OWN_FILES = [__FILE__, "<internal:trace_point>"].freeze

    # @param writer [Writer]
    # @param events [Array<Symbol>]
    def initialize(writer, events)
      @writer = writer
      @describer = Describer.new
      @key = :"spanlane_track_#{object_id}"
      @tracks = []
      @last_tid = 0
      @lock = Mutex.new if Engine == JRuby
      @hook = TracePoint.new(*events) { |point| receive(point) } unless events.empty?
    end

    # @return [void]
    def start
      current_track
      @hook&.enable
    end

    # @return [void]
    def stop
      @hook&.disable
      exclusively do
        current = current_track
        @tracks.each { |track| track.finish(track.equal?(current)) if track.pid == Process.pid }
        @writer.close
      end
    end

    private

    # JRuby's threads run in parallel. CRuby's do not, and it allows no lock in a signal handler.
    # @return [void]
    def exclusively(&block)
      @lock ? @lock.synchronize(&block) : yield
    end

    # @param point [TracePoint]
    # @return [void]
    def receive(point)
      return if OWN_FILES.include?(point.path)

      stack = Engine.stack
      exclusively { dispatch(point, current_track, stack) }
    end

    # @param point [TracePoint]
    # @param track [Track]
    # @param stack [Array<Thread::Backtrace::Location>, nil]
    # @return [void]
    def dispatch(point, track, stack)
      level = Engine.level(point.event, stack)
      case point.event
      when :return, :b_return, :c_return then track.leave(level || track.depth)
      when :raise then track.mark(describe(point, stack), level || track.depth + 1)
      else track.enter(describe(point, stack), level || track.depth + 1)
      end
    end

    # @param point [TracePoint] a call or a raise
    # @param stack [Array<Thread::Backtrace::Location>, nil]
    # @return [String]
    def describe(point, stack)
      location = Engine.location(point, stack)
      case point.event
      when :call then @describer.method_call(point, :method, location)
      when :c_call then @describer.method_call(point, :c, location)
      when :b_call then @describer.block_call(location)
      else @describer.exception(point.raised_exception, location)
      end
    end

    # Thread#[] is local to the fiber, and a thread variable is shared by a thread's fibers.
    # @return [Track]
    def current_track
      track = Thread.current[@key]
      return track if track&.pid == Process.pid

      root = Thread.current.thread_variable_get(@key)
      root = nil unless root&.pid == Process.pid
      track = add_track(root)
      Thread.current.thread_variable_set(@key, track) unless root
      Thread.current[@key] = track
    end

    # @param root [Track, nil]
    # @return [Track]
    def add_track(root)
      @writer.label("process_name", "\"pid\":#{Process.pid}", $PROGRAM_NAME) if @tracks.last&.pid != Process.pid
      track = Track.new(@writer, @last_tid += 1, root)
      @tracks.push(track)
      track
    end
  end

  private_constant :Writer, :Track, :CRuby, :JRuby, :Engine, :Describer, :Recorder
end

Spanlane.start_from_environment
