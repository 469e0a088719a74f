-- The steps of a backup. Each is short, and reads keys as they were at `begin`; see lib/backup.lua.
local raw, KEPT = redis.call, key(KEY_BACKUP)
local BACKUP_LEASE = 30 * SECOND
-- A step ends once it has read this many bytes, and takes this many values of a key at a time.
local STEP_BYTES, PAGE = 128 * 1024, 200

local function outline_at_begin(name)
  local kept = raw('HGET', KEPT, 'outline ' .. name)
  if kept then return decode(kept), true end
  return outline_of(name), false
end

-- Each gives a page of values, and where the next starts if there is one.
local read = {}

function read.string(name) return { raw('GET', name) or nil } end

function read.list(name, outline, from)
  local start = tonumber(from or 0)
  local stop = math.min(start + PAGE, outline.length)
  return earlier_items(name, outline, start, stop), stop < outline.length and tostring(stop) or nil
end

function read.stream(name, outline, from)
  local values = {}
  for index, entry in ipairs(raw('XRANGE', name, from or '-', outline.last_id or '0', 'COUNT', PAGE)) do
    values[2 * index - 1], values[2 * index] = entry[1], table.concat(entry[2], ' ')
  end
  return values, #values == 2 * PAGE and '(' .. values[#values - 1] or nil
end

-- Leaves out the members that have changed, which the backup takes from what was kept.
function read.hash(name, outline, from, has_changed)
  local cursor, found = unpack(raw(outline.kind == 'hash' and 'HSCAN' or 'ZSCAN', name, from or 0, 'COUNT', PAGE))
  local values = has_changed and {} or found
  for at = 1, has_changed and #found or 0, 2 do
    if raw('HEXISTS', KEPT, 'member ' .. name .. ' ' .. found[at]) == 0 then
      table.insert(values, found[at])
      table.insert(values, found[at + 1])
    end
  end
  return values, cursor ~= '0' and cursor or nil
end
read.zset = read.hash

-- A page of a key and where the next starts; or, for a long string, a page without values and a third result.
local function page_of(short_name, from)
  local name = KEYS[1] .. short_name
  local outline, has_changed = outline_at_begin(name)
  -- A file that is to expire is not in use.
  local is_unused = outline.expires_at and string.match(short_name, '^[^:]*') == KEY_FILE
  if outline.kind == 'none' or is_unused or name == KEPT then return nil end
  local page = { key = short_name, kind = outline.kind, expires_at = outline.expires_at }
  local kept = outline.is_all_kept and raw('HGET', KEPT, 'values ' .. name)
  if kept then
    local values, start = decode(kept), tonumber(from or 0)
    page.values = {}
    for at = start + 1, #values do page.values[at - start] = values[at] end
  elseif outline.is_all_kept then
    return nil
  elseif outline.kind == 'string' and raw('STRLEN', name) > STEP_BYTES then
    return page, nil, true
  else
    page.values, from = read[outline.kind](name, outline, from, has_changed)
  end
  return page.values[1] and page, not kept and from or nil
end

local function audit_end() return outline_at_begin(key(KEY_AUDIT)).last_id or '0' end

local on = {}

function on.begin()
  -- Its own id is there if this request is a repeat of one that timed out.
  if raw('EXISTS', KEPT) == 1 then return outcome(raw('HGET', KEPT, 'id') == args.id and 'done' or 'busy') end
  raw('HSET', KEPT, 'id', args.id, 'audit_end', audit_end())
  raw('PEXPIRE', KEPT, BACKUP_LEASE)
  return outcome('done')
end

-- Reads `keys` in order, the first of them `from` where the last step ended. `finished` counts those read whole.
function on.read()
  if raw('PTTL', KEPT) < BACKUP_LEASE * 0.9 then raw('PEXPIRE', KEPT, BACKUP_LEASE) end
  local pages, large, finished, bytes, from = {}, {}, 0, 0, args.from
  while finished < #args.keys and bytes < STEP_BYTES do
    local page, is_large
    page, from, is_large = page_of(args.keys[finished + 1], from)
    table.insert(is_large and large or pages, page or nil)
    for _, value in ipairs(page and page.values or {}) do bytes = bytes + #value + 20 end
    if not from then finished = finished + 1 end
  end
  -- Not `outcome`, which would visit every value again.
  return encode({ outcome = 'read', pages = pages[1] and pages, large = large[1] and large, finished = finished, from = from })
end

function on.finish()
  -- A build from before lib/backup.lua adds events without keeping the stream's outline.
  local was_all_kept = audit_end() == raw('HGET', KEPT, 'audit_end')
  raw('UNLINK', KEPT)
  return outcome(was_all_kept and 'done' or 'older_bot')
end

if raw('EXISTS', key(KEY_RESTORING)) == 1 then return outcome('half_restored') end
if args.operation ~= 'begin' and raw('HGET', KEPT, 'id') ~= args.id then return outcome('lapsed') end
return on[args.operation]()
