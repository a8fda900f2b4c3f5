<?php

function counter()
{
    $count = 0;
    return function () use (&$count) {
        return ++$count;
    };
}

function run()
{
    $first = counter();
    $second = counter();
    out($first(), $first(), $second());
    $early = 7;
    $read = function () use ($early) {
        return fn () => $early;
    };
    $early = 1;
    out($read()());
}
