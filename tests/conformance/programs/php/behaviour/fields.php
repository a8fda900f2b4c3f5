<?php

class Box
{
    public $left, $right, $inner;
}

function run()
{
    $box = new Box();
    $box->left = 1;
    $box->right = 2;
    $box->right += 3;
    $box->inner = new Box;
    $box->inner->left = 7;
    out($box->left, $box->right, $box?->inner->left);
}
