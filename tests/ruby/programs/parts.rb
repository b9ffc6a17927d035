# Records three parts of itself: a block without C calls, a block that raises, and a hang that ends in a kill.
def outside; end
def inner; end

def inside
  [1, 2].each { inner }
  42
end

def fails
  raise "out of the block"
end

def hangs
  inner
  puts "ready"
  $stdout.flush
  sleep
end

outside
puts Spanlane.record(ARGV[0], off: [:c]) { inside }
outside
begin
  Spanlane.record(ARGV[1]) { fails }
rescue RuntimeError => e
  puts e.message
end
outside
Spanlane.start(ARGV[2])
hangs
