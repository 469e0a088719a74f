-- Drops the oldest events that are past the retention time, and conversations left with none.
-- Drops the comments that are as old.
-- Anonymises the finished orders that are as old, or whose customer was erased.
local BATCH = 200
-- A backup would have to keep all that this drops.
if call('EXISTS', key(KEY_BACKUP)) == 1 then return outcome('backup_runs') end
local cutoff = string.format('%d', now - args.retention_ms)
local entries = call('XRANGE', key(KEY_AUDIT), '-', '(' .. cutoff .. '-0', 'COUNT', BATCH)
-- The seq of the oldest event that stays, by conversation number.
local first_kept = {}
for _, entry in ipairs(entries) do first_kept[entry[2][2]] = entry[2][4] + entry[2][6] end
for no, first in pairs(first_kept) do
  local customer = call('HGET', key('owners'), no)
  local c = customer and load(customer)
  if c and first >= c.next then
    remove(c)
  elseif c and first > c.first then
    call('LTRIM', key(KEY_LOG, customer), first - c.first, -1)
    c.first = first
    local function has_expired(seq) return seq < first end
    drop_terms(c, has_expired)
    drop_files(c, has_expired)
    call('ZREMRANGEBYSCORE', key(KEY_IDS, c.no), '-inf', '(' .. first)
    -- The next turn learns again from the messages that are left.
    if (c.memory_from or first) < first then c.memory, c.memory_from = nil end
    c.history = filter(c.history, function(seq) return seq >= first end)
    c.requests = filter(c.requests, function(seq) return seq >= first end)
    unflag(c, function(reason) return reason == FLAG_REQUEST end)
    c.inbox = filter(c.inbox, function(message) return message.seq >= first end)
    c.unfetched = filter(c.unfetched, function(seq) return seq >= first end)
    c.outbox = filter(c.outbox, function(item) return item.reply >= first end)
    save(c)
  end
end
-- Nothing else empties these: pauses lapse by the clock, and a sink that is not set up takes no alerts.
call('ZREMRANGEBYSCORE', key('paused'), '-inf', (now - HOUR) * 1000)
for _, sink in ipairs(all_sinks()) do
  local queue = key(KEY_ALERTS, sink)
  call('ZREMRANGEBYSCORE', queue, '-inf', cutoff)
  -- News of an order waits for as long as events are kept, since the shop's own system acts on it.
  for _, id in ipairs(call('ZRANGE', queue, '-inf', now - DAY, 'BYSCORE')) do
    local kind = string.match(id, '%S+')
    local is_kept = args.posts_approvals and sink == SINK_URL and (kind == ALERT_APPROVED or kind == ALERT_ORDER)
    if not is_kept then call('ZREM', queue, id) end
  end
end
call('ZREMRANGEBYSCORE', key(KEY_REVIEW), '-inf', cutoff .. '000')
for _, day in ipairs(args.expired_days) do call('DEL', key('active', day)) end
if entries[1] then
  schedule_rewrite()
  call('XTRIM', key(KEY_AUDIT), 'MAXLEN', call('XLEN', key(KEY_AUDIT)) - #entries)
  call('XTRIM', key(KEY_AUDIT, 'notable'), 'MINID', cutoff)
end
if #entries == BATCH then return outcome('more_to_do') end

local function old_comments(from)
  return call('ZRANGE', comments_key('all'), from, from + cutoff, 'BYSCORE', 'LIMIT', 0, BATCH)
end
local comments = old_comments(0)
if not comments[1] then comments = old_comments(PHONE_RANK) end
drop_comments(comments)
if comments[1] then schedule_rewrite() end
if #comments == BATCH then return outcome('more_to_do') end

-- An order joins `orders:expiring` once, as it passes the retention time, and waits there until it is finished:
-- neither open nor due a refund.
local after = '(' .. (call('GET', key(KEY_ORDERS, 'expired-to')) or 0)
local aged = call('ZRANGE', key(KEY_ORDERS), after, cutoff .. '000', 'BYSCORE', 'LIMIT', 0, BATCH)
for _, number in ipairs(aged) do call('ZADD', key(KEY_ORDERS, 'expiring'), 0, number) end
if aged[1] then call('SET', key(KEY_ORDERS, 'expired-to'), call('ZSCORE', key(KEY_ORDERS), aged[#aged])) end
local finished = call('ZDIFF', 3, key(KEY_ORDERS, 'expiring'), key(KEY_OPEN_ORDERS), key(KEY_REFUNDS))
for index = 1, math.min(#finished, BATCH) do
  local chat = call('HGET', key('order', finished[index]), 'chat')
  if chat and not load(chat) then add_lapsed(chat) end
  anonymise_order(finished[index])
end
if #aged == BATCH or #finished > BATCH then return outcome('more_to_do') end

-- A lapsed customer's id and alias go once no order holds anything of theirs.
local function drop_if_in_no_order(customer)
  local changes = key(KEY_CHANGES_BY, customer)
  for _, change in ipairs(call('HKEYS', changes)) do
    if call('HEXISTS', key('order', changed_number(change)), 'anonymised') == 1 then call('HDEL', changes, change) end
  end
  if not is_in_orders(customer) then drop_lapsed(customer) end
end

local cursor, lapsed = unpack(call('HSCAN', key('lapsed'), args.lapsed_from or 0, 'COUNT', BATCH))
for at = 1, #lapsed, 2 do drop_if_in_no_order(lapsed[at]) end
return cursor == '0' and outcome('finished') or outcome('more_lapsed', { cursor = cursor })
