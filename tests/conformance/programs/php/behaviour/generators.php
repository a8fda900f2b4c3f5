<?php

function numbers()
{
    yield 1;
    yield from [2, 3];
    return;
}

function run()
{
    foreach (numbers() as $number) {
        out($number);
    }
}
