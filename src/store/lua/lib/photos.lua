-- The photos that staff have sent.
--   photo:<id>       the JPEG, in base64
--   photos           '<conversation number> <id>', by when it was sent
--   photos:of:<no>   id -> the seq of the reply that it went with
-- Redis holds them in memory, so the oldest make way once there are this many, or this many bytes.
local MAX_PHOTOS, MAX_PHOTO_BYTES = 1000, 64 * 1024 * 1024

local function drop_photo(no, id)
  call('DEL', key(KEY_PHOTO, id))
  call('ZREM', key(KEY_PHOTOS), no .. ' ' .. id)
  call('HDEL', key(KEY_PHOTOS_OF, no), id)
end

-- Drops all of a conversation's photos, or those sent before the seq `before`.
local function drop_photos(c, before)
  local photos = call('HGETALL', key(KEY_PHOTOS_OF, c.no))
  for at = 1, #photos, 2 do
    if not before or tonumber(photos[at + 1]) < before then drop_photo(c.no, photos[at]) end
  end
end

local function add_photo(c, seq, photo)
  local bytes = #photo.base64
  for newer, member in ipairs(call('ZRANGE', key(KEY_PHOTOS), 0, -1, 'REV')) do
    local no, id = string.match(member, '(%d+) (.+)')
    bytes = bytes + call('STRLEN', key(KEY_PHOTO, id))
    if newer >= MAX_PHOTOS or bytes > MAX_PHOTO_BYTES then drop_photo(no, id) end
  end
  call('SET', key(KEY_PHOTO, photo.id), photo.base64)
  call('ZADD', key(KEY_PHOTOS), stamp(), c.no .. ' ' .. photo.id)
  call('HSET', key(KEY_PHOTOS_OF, c.no), photo.id, seq)
end
