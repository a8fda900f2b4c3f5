<?php

class Box
{
    public $value;
}

function change($box)
{
    $box->value = 3;
}

function run()
{
    $a = new Box();
    $a->value = 1;
    $b = $a;
    $b->value = 2;
    out($a->value);
    change($b);
    out($a->value);
}
