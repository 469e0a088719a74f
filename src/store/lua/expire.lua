-- Drops the oldest events that are past the retention time, and conversations left with none.
local BATCH = 200
local cutoff = string.format('%d', now - args.retention_ms)
local entries = call('XRANGE', key('audit'), '-', '(' .. cutoff .. '-0', 'COUNT', BATCH)
for _, entry in ipairs(entries) do
  local customer = call('HGET', key('owners'), entry[2][2])
  local c = customer and load(customer)
  local first = entry[2][4] + entry[2][6]
  if c and first >= c.next then
    remove(c)
  elseif c and first > c.first then
    call('LTRIM', key('log', customer), first - c.first, -1)
    c.first = first
    drop_terms(c, first)
    -- The next turn learns again from the messages that are left.
    if (c.memory_from or first) < first then c.memory, c.memory_from = nil end
    c.history = filter(c.history, function(seq) return seq >= first end)
    c.requests = filter(c.requests, function(seq) return seq >= first end)
    unflag(c, function(reason) return reason == 'request' end)
    c.inbox = filter(c.inbox, function(message) return message.seq >= first end)
    c.outbox = filter(c.outbox, function(item) return item.reply >= first end)
    save(c)
  end
end
-- Nothing else empties these: pauses lapse by the clock, and a sink that is not set up takes no alerts.
call('ZREMRANGEBYSCORE', key('paused'), '-inf', (now - HOUR) * 1000)
for _, sink in ipairs({ 'chat', 'url' }) do call('ZREMRANGEBYSCORE', key('alerts', sink), '-inf', now - DAY) end
call('ZREMRANGEBYSCORE', key('review'), '-inf', cutoff .. '000')
for _, day in ipairs(args.expired_days) do call('DEL', key('active', day)) end
if entries[1] then
  call('SET', key('rewrite-at'), now + DAY, 'NX')
  call('XTRIM', key('audit'), 'MAXLEN', call('XLEN', key('audit')) - #entries)
  call('XTRIM', key('audit', 'notable'), 'MINID', cutoff)
end
return reply({ changed = #entries == BATCH })
