<?php

function run()
{
    out('a"b', "\x41\\", 0xFF, 010, 0b1_01);
}
