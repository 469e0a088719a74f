-- Writes more than a disk block, so that the append-only file must grow as it does for a message.
call('SET', key('test-write'), string.rep('0', 4096))
call('DEL', key('test-write'))
return outcome('done')
