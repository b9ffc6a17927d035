# A forked child and a signal handler write to the same trace as the main program.
def in_child; end
def in_handler; end
def in_parent; end

Process.wait(fork { in_child })
handled = false
trap("USR1") do
  in_handler
  handled = true
end
Process.kill("USR1", Process.pid)
Thread.pass until handled
in_parent
