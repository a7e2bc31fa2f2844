-- A search scans `users.folded`.
DROP TABLE name_tails;
