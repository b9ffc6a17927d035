# Dies with calls open and with no chance to clean up.
def finished; end

def hangs
  finished
  puts "ready"
  $stdout.flush
  sleep
end

hangs
